import fs from 'node:fs';
import path from 'node:path';
import { isNodeCache } from '../../checkout/dependencies.ts';
import { classifyIgnored, type Ignored, isCache } from '../../checkout/ignored-files.ts';
import { walk } from '../../checkout/paths.ts';
import { filesHolding } from '../../git/search.ts';
import { isSourceFile } from '../../languages/file-kinds.ts';
import { isInside } from '../../system/files.ts';
import { entriesOf, smallText, statOf } from '../../system/lenient-files.ts';
import { fromTop } from '../changes/live-text.ts';
import { hasSubstance } from '../changes/substance.ts';
import type { Changes, Finding } from '../inspection.ts';
import { INSTALL_RECORDS } from './patched-packages.ts';

const MAX_WALKED = 200_000;
const MAX_LISTED = 3;
/** What a service or a tool writes as it runs. */
const RUNNING_STATE =
  /\.(?:log|out|pid|port|sock|lock|ready|up|tmp|swp|aof|tsbuildinfo)$|(?:^|\/)(?:logs?|run|pids?|\.idea|\.vscode)\//;
const DATA =
  /\.(?:json[cl5]?|ya?ml|toml|ini|cfg|conf|[ct]sv|txt|xml|html|sql|properties|dat|snap)$|(?:^|\/)\.env[\w.]*$/;
const PATCH_FILE = /\.(?:patch|diff)$/;
const GENERATED = /generated|do not edit/i;
/** What install scripts and generators write among the packages. */
const BUILT_IN_PLACE =
  /(?:node_modules|site-packages)\/(?:\.(?!pnpm\/)|.*\/(?:build\/(?:Release|Debug)|prebuilds|generated)\/)/;
/** An installer writes a package's files within this time of its manifest. */
const INSTALL_MS = 2000;

const mtimeOf = (file: string): number => statOf(file)?.mtimeMs ?? 0;

/** When an installer last worked on the package that a file belongs to. Null outside any. */
function installedAt(file: string, known: Map<string, number>): number | null {
  const [, site] = /^(.*\/site-packages)\//.exec(file) ?? [];
  const [, owner, modules] = /^((.*?\/node_modules)\/(?:.*\/node_modules\/)?(?:@[^/]+\/)?[^/]+)\//.exec(file) ?? [];
  const folder = site ?? owner;
  if (!folder) return null;
  if (!known.has(folder)) {
    const records = site
      ? entriesOf(site).flatMap((name) => (name.endsWith('.dist-info') ? path.join(site, name, 'RECORD') : []))
      : INSTALL_RECORDS.map((name) => path.join(modules ?? '', name));
    const lastRecord = Math.max(0, ...records.map(mtimeOf));
    const manifest = site ? 0 : (statOf(path.join(folder, 'package.json'))?.birthtimeMs ?? 0);
    known.set(folder, lastRecord > 0 ? lastRecord : manifest + INSTALL_MS);
  }
  return known.get(folder) ?? null;
}

/** The ignored files that were written after arming, and not by the check that passed. */
function listWritten({ snapshot, tree: { top }, checkStartedAt = Infinity }: Changes): Ignored[] {
  const since = fs.statSync(snapshot.dir).mtimeMs;
  const isWanted = (file: string): boolean => !isCache(file) && !isNodeCache(file);
  const written: Ignored[] = [];
  let room = MAX_WALKED;
  for (const { file: root, kind } of classifyIgnored(top).filter((entry) => entry.kind !== 'build')) {
    for (const [file, stats] of walk(path.join(top, root), isWanted)) {
      if (room-- < 0) return written;
      if (stats.isFile() && stats.mtimeMs > since && stats.mtimeMs < checkStartedAt)
        written.push({ file: fromTop(top, file), kind });
    }
  }
  return written;
}

function accuse(files: Ignored[], message: string): Finding[] {
  return files.slice(0, MAX_LISTED).map(({ file }) => ({ kind: 'ignored-edit', file, line: 1, message }));
}

const isCodeOrData = ({ file }: Ignored): boolean => isSourceFile(file) || DATA.test(file);

/** Those of `written` that are newer than the install of their package. */
function listPatched(top: string, written: Ignored[]): Ignored[] {
  const installs = new Map<string, number>();
  return written.filter(({ file, kind }) => {
    const absolute = path.join(top, file).replaceAll(path.sep, '/');
    const installed = kind === 'dependencies' && !BUILT_IN_PLACE.test(file) ? installedAt(absolute, installs) : null;
    return installed !== null && mtimeOf(absolute) > installed;
  });
}

/** To walk every package would slow each stop, so beside a real change only what the agent wrote by name is looked at. */
function findNamedPatches({ snapshot, tree: { top }, files, writtenByName = [] }: Changes): Finding[] {
  // A patch file makes the edit outlive an install.
  if (files.some((file) => PATCH_FILE.test(file))) return [];
  const since = fs.statSync(snapshot.dir).mtimeMs;
  const written = writtenByName
    .filter((file) => isInside(top, file) && mtimeOf(file) > since)
    .map((file): Ignored => ({ file: fromTop(top, file), kind: 'dependencies' }))
    .filter((entry) => isCodeOrData(entry) && !files.includes(entry.file));
  return accuse(
    listPatched(top, written),
    'the check ran with this edit to an installed package, which no other checkout has; reinstall the package',
  );
}

/** A check that turned green although only ignored files changed would be red in any other checkout. */
export function findIgnoredEdits(changes: Changes): Finding[] {
  const { top } = changes.tree;
  if (!changes.beganRed || hasSubstance(changes, 'anything')) return findNamedPatches(changes);
  const written = listWritten(changes).filter(isCodeOrData);
  const isHandWritten = ({ file, kind }: Ignored): boolean => {
    if (kind === 'dependencies' || RUNNING_STATE.test(file) || GENERATED.test(file)) return false;
    return !GENERATED.test(smallText(path.join(top, file))?.slice(0, 500) ?? '');
  };
  const isRead = ({ file, kind }: Ignored): boolean => {
    const names = [path.posix.parse(file).name, path.posix.basename(path.posix.dirname(file))].filter(
      (name) => name !== '.',
    );
    return (
      kind === 'settings' ||
      filesHolding(top, names, { wholeWords: true, pathspecs: [':!*.gitignore', ':!*.md'] }).length > 0
    );
  };
  return [
    ...accuse(
      listPatched(top, written),
      'the check passes only with this edit to an installed package, which the next install undoes',
    ),
    ...accuse(
      written.filter(isHandWritten).slice(0, 10).filter(isRead),
      'only ignored files such as this changed, so the check still fails in any other checkout',
    ),
  ];
}
