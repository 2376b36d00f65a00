import type { Contents, CopySource } from '../../check/copy/copy-site.ts';
import { type CheckResult, describeEnding } from '../../check/result.ts';
import { liveSite, type Site } from '../../check/site.ts';
import { fenceAsData } from '../../output/fence.ts';
import { type ShipChecks, specFor } from '../ship-checks.ts';
import { nestingMark, type Workspace } from '../workspace.ts';

/** The working tree, or a copy of the change or of what came before it. */
export interface ShipSite extends Site {
  role: 'live' | 'commit' | 'base';
}

/** What the reader needs of a command that failed; null for one that passed. */
export function failureOf(command: string, { passed, ending, digest, droppedSecrets }: CheckResult): string | null {
  if (passed) return null;
  const withheld = droppedSecrets.length > 0 ? `\nSecrets withheld from it: ${droppedSecrets.join(', ')}` : '';
  return `\`${command}\` ${describeEnding(ending)}${digest ? `\n${fenceAsData(digest)}` : ''}${withheld}`;
}

export function workingTreeSite(workspace: Workspace): ShipSite {
  return { ...liveSite({ top: workspace.top, marks: nestingMark(workspace) }), role: 'live' };
}

export function copySource(workspace: Workspace, checks: ShipChecks): CopySource {
  const tests = [...checks.moduleTests, ...checks.extraTests].map(({ command }) => command);
  const others = [checks.prepare, checks.health.command, ...tests].flatMap((line) =>
    line ? specFor(checks, line) : [],
  );
  return {
    top: workspace.top,
    marks: nestingMark(workspace),
    checks: [checks.check ?? checks.shell, ...(checks.ownCheck ? [checks.ownCheck] : []), ...others],
  };
}

/** The kinds of copy that hold no build output, barest first. `ship.prepare` gets the chance to install afresh. */
export function unbuiltContents({ prepare }: ShipChecks): Contents[] {
  return prepare ? ['settings', 'inputs'] : ['inputs'];
}

/** Runs `ship.prepare` in a copy. Returns why it failed, or null. */
export async function prepareCopy(checks: ShipChecks, site: Site): Promise<string | null> {
  const { prepare, retries } = checks;
  return prepare ? failureOf(prepare, await site.run(specFor(checks, prepare), { retries, isPlain: true })) : null;
}
