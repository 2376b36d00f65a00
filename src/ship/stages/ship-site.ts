import type { Contents, CopySource } from '../../check/copy/copy-site.ts';
import { type CheckResult, describeEnding } from '../../check/result.ts';
import { type LiveTree, type Site, liveSite as siteAt } from '../../check/site.ts';
import { fenceAsData } from '../../output/fence.ts';
import { type Plan, specFor } from '../ship-checks.ts';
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

function liveTreeOf(workspace: Workspace): LiveTree {
  return { top: workspace.top, env: workspace.env, marks: nestingMark(workspace) };
}

export function liveSite(workspace: Workspace): ShipSite {
  return { ...siteAt(liveTreeOf(workspace)), role: 'live' };
}

export function copySource(workspace: Workspace, plan: Plan): CopySource {
  const tests = [...plan.moduleTests, ...plan.extraTests].map(({ command }) => command);
  const others = [plan.prepare, plan.health.command, ...tests].flatMap((line) => (line ? specFor(plan, line) : []));
  return {
    ...liveTreeOf(workspace),
    checks: [plan.check ?? plan.shell, ...(plan.ownCheck ? [plan.ownCheck] : []), ...others],
  };
}

/** The kinds of copy that hold no build output, barest first. `ship.prepare` gets the chance to install afresh. */
export function unbuiltContents({ prepare }: Plan): Contents[] {
  return prepare ? ['settings', 'inputs'] : ['inputs'];
}

/** Runs `ship.prepare` in a copy. Returns why it failed, or null. */
export async function prepareCopy(plan: Plan, site: Site): Promise<string | null> {
  const { prepare, retries } = plan;
  return prepare ? failureOf(prepare, await site.run(specFor(plan, prepare), { retries })) : null;
}
