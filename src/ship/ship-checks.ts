import * as z from 'zod/mini';
import { serviceRefusal } from '../check/environment/pinned.ts';
import { type CheckSpec, checkSpec, checkSpecSchema } from '../check/spec.ts';
import { classifyCommand } from '../guard/classify.ts';
import { hiddenFailure } from '../guard/hidden-failure.ts';
import type { RunHistory } from '../guard/verdict.ts';
import type { Config } from '../project/config/schema.ts';
import { runHistory } from '../run/run-history.ts';
import type { Run } from '../run/schema.ts';
import { UsageError } from '../system/errors.ts';
import type { Workspace } from './workspace.ts';

const text = z.string();
const maybe = z.optional(text);
const testSchema = z.object({ label: text, command: text, expect: maybe });
export type PlannedTest = z.output<typeof testSchema>;

/** What a change must pass. It is pinned with the shipment, so that an approval checks what was scored. */
export const planSchema = z.object({
  /** How commands run in the project's root. Its own `command` is empty. */
  shell: checkSpecSchema,
  check: z.nullable(checkSpecSchema),
  /** The check of the run that made the change, where that is another than `check`. */
  ownCheck: z.optional(checkSpecSchema),
  moduleTests: z.array(testSchema),
  extraTests: z.array(testSchema),
  prepare: maybe,
  retries: z.number(),
  health: z.object({ command: maybe, url: maybe, observe: z.number(), browser: maybe }),
  guardAllow: z.array(text),
});
export type Plan = z.output<typeof planSchema>;

export function planFromConfig({ project, env }: Workspace, config: Config): Plan {
  const { prepare, health } = config.ship;
  const shell = checkSpec(config, '', project.root, env);
  return {
    shell,
    check: null,
    moduleTests: [],
    extraTests: [],
    prepare,
    retries: config.verification.retries,
    health,
    guardAllow: config.guard.allow,
  };
}

/** The verification commands. The project's comes last, and its test counts are the ones that score. */
export function checksOf({ ownCheck, check }: Plan): CheckSpec[] {
  return [ownCheck, check].flatMap((spec) => spec ?? []);
}

export function specFor(plan: Plan, command: string): CheckSpec {
  return { ...plan.shell, command };
}

/** Refuses a destructive command, and one whose exit code is the verdict but cannot say no. */
export function vetCommand(
  { project, env }: Workspace,
  plan: Plan,
  spec: CheckSpec,
  mustBeAbleToFail: boolean,
  run?: RunHistory,
): void {
  const { command, cwd } = spec;
  const verdict = classifyCommand(command, { as: 'check', cwd, root: project.root, env, allow: plan.guardAllow, run });
  if (!verdict.allowed) throw new UsageError(`\`${command}\` is refused: ${verdict.reason}`);
  const refusal = serviceRefusal(spec, env);
  if (refusal) throw new UsageError(`\`${command}\` was not run: ${refusal}.`);
  const hidden = mustBeAbleToFail && hiddenFailure(command, cwd);
  if (hidden) throw new UsageError(`\`${command}\` hides its own failure: ${hidden}`);
}

/** With the `run` that made the change, a reset that its agent added to a script is told from the user's own. */
export async function vetPlan(workspace: Workspace, plan: Plan, run?: Run | null): Promise<void> {
  const { project } = workspace;
  const history = run
    ? runHistory({ project, runId: run.id, armedAt: run.armedAt, snapshot: run.snapshot ?? undefined })
    : undefined;
  for (const check of checksOf(plan)) vetCommand(workspace, plan, check, true, history);
  for (const command of [plan.prepare, plan.health.command]) {
    if (command) vetCommand(workspace, plan, specFor(plan, command), false, history);
  }
  for (const { command, expect } of [...plan.moduleTests, ...plan.extraTests]) {
    vetCommand(workspace, plan, specFor(plan, command), expect === undefined, history);
  }
  if (plan.health.url) (await import('./stages/browser.ts')).findBrowser(plan);
}
