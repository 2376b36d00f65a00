import { describeEnding } from '../../check/ending.ts';
import { type CheckOptions, type CheckResult, runCheck } from '../../check/run-check.ts';
import type { CheckSpec } from '../../check/spec.ts';
import { createCheckout } from '../../checkout/checkout.ts';
import { fenceAsData } from '../../output/fence.ts';
import { type Plan, specFor } from '../plan.ts';
import { nestingMark, type Workspace } from '../repo/workspace.ts';

/** A place where commands run: the working tree, or a clean checkout of the change or of what came before it. */
export interface Site {
  role: 'live' | 'commit' | 'base';
  top: string;
  /** Why `ship.prepare` could not make it ready. */
  unprepared: string | null;
  run(spec: CheckSpec, options?: CheckOptions): Promise<CheckResult>;
}

/** What the reader needs of a command that failed; null for one that passed. */
export function failureOf(command: string, { passed, ending, digest, droppedSecrets }: CheckResult): string | null {
  if (passed) return null;
  const withheld = droppedSecrets.length > 0 ? `\nSecrets withheld from it: ${droppedSecrets.join(', ')}` : '';
  return `\`${command}\` ${describeEnding(ending)}${digest ? `\n${fenceAsData(digest)}` : ''}${withheld}`;
}

export function liveSite(workspace: Workspace): Site {
  return {
    role: 'live',
    top: workspace.top,
    unprepared: null,
    run: (spec, options) =>
      runCheck(spec, { ...options, env: workspace.env, extraEnv: { ...nestingMark(workspace), ...options?.extraEnv } }),
  };
}

export async function withCheckout<T>(
  workspace: Workspace,
  plan: Plan,
  { commit, role }: { commit: string; role: 'commit' | 'base' },
  work: (site: Site) => Promise<T>,
): Promise<T> {
  const { toolchain } = plan.check ?? plan.shell;
  const checkout = createCheckout({ top: workspace.top, commit, borrow: !plan.prepare, toolchain });
  const run: Site['run'] = (spec, options) =>
    liveSite(workspace).run(
      { ...spec, command: checkout.retarget(spec.command), cwd: checkout.locate(spec.cwd) },
      { ...options, extraEnv: { ...checkout.env, ...options?.extraEnv } },
    );
  try {
    const unprepared = plan.prepare ? failureOf(plan.prepare, await run(specFor(plan, plan.prepare))) : null;
    return await work({ role, top: checkout.dir, unprepared, run });
  } finally {
    checkout.dispose();
  }
}
