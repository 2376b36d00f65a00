import { serviceRefusal } from '../check/environment/pinned.ts';
import { guardRefusal } from '../check/guard-refusal.ts';
import type { CheckSpec } from '../check/spec.ts';
import { hiddenFailure } from '../guard/hidden-failure.ts';
import type { RunHistory } from '../guard/verdict.ts';
import { projectAt } from '../project/paths.ts';
import { runHistory } from '../run/run-history.ts';
import type { Run } from '../run/schema.ts';
import { UsageError } from '../system/errors.ts';
import { type ShipChecks, specFor, verificationSpecs } from './ship-checks.ts';
import { findBrowser } from './stages/browser.ts';
import type { Workspace } from './workspace.ts';

/** Refuses a destructive command, and a test command that exits 0 whatever happens. */
export function vetCommand(
  { project }: Workspace,
  checks: ShipChecks,
  spec: CheckSpec,
  mustBeAbleToFail: boolean,
  run?: RunHistory,
): void {
  const { command, cwd } = spec;
  const destructive = guardRefusal(project, spec, checks.guardAllow, run);
  if (destructive) throw new UsageError(`\`${command}\` is refused: ${destructive}`);
  const refusal = serviceRefusal(spec, process.env);
  if (refusal) throw new UsageError(`\`${command}\` was not run: ${refusal}.`);
  const hidden = mustBeAbleToFail && hiddenFailure(command, cwd);
  if (hidden) throw new UsageError(`\`${command}\` hides its own failure: ${hidden}`);
}

/** With the `run` that made the change, a reset that its agent added to a script is told from the user's own. */
export function vetShipChecks(workspace: Workspace, checks: ShipChecks, run?: Run | null): void {
  const history = run
    ? runHistory({
        project: projectAt(run.root),
        runId: run.id,
        armedAt: run.armedAt,
        snapshot: run.snapshot ?? undefined,
      })
    : undefined;
  for (const check of verificationSpecs(checks)) vetCommand(workspace, checks, check, true, history);
  for (const command of [checks.prepare, checks.health.command]) {
    if (command) vetCommand(workspace, checks, specFor(checks, command), false, history);
  }
  for (const { command, expect } of [...checks.moduleTests, ...checks.extraTests]) {
    vetCommand(workspace, checks, specFor(checks, command), expect === undefined, history);
  }
  if (checks.health.url) findBrowser(checks);
}
