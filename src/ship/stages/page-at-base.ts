import fs from 'node:fs';
import path from 'node:path';
import type { Route } from 'playwright-core';
import { entryAt } from '../../checkout/paths.ts';
import { hasObject } from '../../git/blobs.ts';
import { git } from '../../git/git.ts';
import { kindOf } from '../../languages/file-kinds.ts';
import type { ShipChecks } from '../ship-checks.ts';
import { observePage } from './browser.ts';
import type { ProbeResult } from './probes.ts';

interface Versions {
  /** The working tree, which the user's server serves. */
  top: string;
  /** A checkout of the commit before the change. */
  base: string;
  files: string[];
}

function bytesOf(dir: string, file: string): Buffer | null {
  const absolute = path.join(dir, file);
  return entryAt(absolute)?.isFile() ? fs.readFileSync(absolute) : null;
}

function isCommitted(top: string, body: Buffer): boolean {
  return hasObject(top, git(top, ['hash-object', '--stdin'], { input: body }).trim());
}

/**
 * The page as it was before the change, from a server that only knows the working tree: each response that is a
 * changed file is replaced by its old version. If the server builds its code instead, the old page cannot be had,
 * and no error is excused.
 */
export async function observePageAtBase(
  checks: ShipChecks,
  url: string,
  { top, base, files }: Versions,
): Promise<ProbeResult> {
  const changed = files.map((file) => ({ file, now: bytesOf(top, file), before: bytesOf(base, file), served: false }));
  let servesBuiltCode = false;

  const serveOldVersion = async (route: Route): Promise<void> => {
    const response = await route.fetch({ maxRedirects: 0 });
    const body = await response.body();
    const match = changed.find(({ now }) => now?.equals(body));
    if (match) {
      match.served = true;
      return route.fulfill(match.before ? { response, body: match.before } : { status: 404 });
    }
    const isCode = response.ok() && ['document', 'script'].includes(route.request().resourceType());
    servesBuiltCode ||= isCode && !isCommitted(top, body);
    return route.fulfill({ response });
  };
  const outcome = await observePage(checks, url, (page) =>
    page.route(
      (address) => address.origin === new URL(url).origin,
      // A request still open when the browser closes has no answer to give.
      (route) => serveOldVersion(route).catch(() => undefined),
    ),
  );
  const replacedAll = changed.every(({ file, before, served }) => served || !before || kindOf(file) !== 'code');
  const isOldPage = !servesBuiltCode || (replacedAll && changed.some(({ served }) => served));
  return isOldPage ? outcome : { failure: null, runtimeErrors: [] };
}
