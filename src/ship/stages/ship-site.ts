import type { Contents, CopySource } from '../../check/copy/copy-site.ts';
import { type CheckResult, describeEnding, exitedZero, passedByToleration } from '../../check/result.ts';
import { liveSite, type Site } from '../../check/site.ts';
import { fenceAsData } from '../../output/fence.ts';
import { changedSinceArming } from '../../run/changes/read-changes.ts';
import { beyond, failuresOf, type TestRequest } from '../../runners/results/test-report.ts';
import { type ShipChecks, specFor } from '../ship-checks.ts';
import { nestingMark, type Workspace } from '../workspace.ts';

/** The working tree, or a copy of the change or of what came before it. */
export interface ShipSite extends Site {
  role: 'live' | 'commit' | 'base';
}

/** What the reader needs of a command that failed; null for one that passed as far as `asked` wanted it to. */
export function failureOf(command: string, result: CheckResult, asked: TestRequest = {}): string | null {
  const { passed, ending, digest, droppedSecrets, report } = result;
  const partPassed = asked.only && exitedZero(result) && beyond(failuresOf(report), asked.tolerated ?? []).length === 0;
  if (passed || partPassed || passedByToleration(result, asked)) return null;
  const withheld = droppedSecrets.length > 0 ? `\nSecrets withheld from it: ${droppedSecrets.join(', ')}` : '';
  return `\`${command}\` ${describeEnding(ending)}${digest ? `\n${fenceAsData(digest)}` : ''}${withheld}`;
}

export function workingTreeSite(workspace: Workspace): ShipSite {
  const { top, project } = workspace;
  const site = liveSite({ top, marks: nestingMark(workspace) });
  const changed = (): string[] | null => changedSinceArming(project, null);
  return { top, role: 'live', run: (spec, options) => site.run(spec, { changed, ...options }) };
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
