import { runTrial } from '../../check/copy/trial.ts';
import { type CheckResult, describeEnding, type StoredCheck, toStoredCheck } from '../../check/result.ts';
import { saveReport } from '../../check/saved-report.ts';
import type { CheckSpec } from '../../check/spec.ts';
import type { Overlay } from '../../checkout/overlay.ts';
import { loadSnapshot } from '../../git/snapshot.ts';
import { changedPaths, type Tree } from '../../git/tree.ts';
import { kindOf } from '../../languages/file-kinds.ts';
import type { Project } from '../../project/paths.ts';
import type { Run } from '../../run/schema.ts';
import { roleByPath } from '../../runners/file-roles.ts';
import { redact } from '../../secrets/redact.ts';

function declaresDependencies(file: string): boolean {
  return kindOf(file) === 'lockfile' || roleByPath(file) === 'manifest' || /requirements[^/]*\.txt$/.test(file);
}

function without(why: string): Pick<Run, 'baseline' | 'notes'> {
  return { baseline: null, notes: [redact(`There is no baseline, so the tests that ran were not compared: ${why}.`)] };
}

/** How the check stands in a copy of the base commit, once it has `passed` in the working tree. */
export async function baselineAtBase(
  project: Project,
  run: Run,
  check: CheckSpec,
  passed: StoredCheck,
  tree: Tree,
): Promise<Pick<Run, 'baseline' | 'notes'>> {
  const start = loadSnapshot(project, run.snapshot)?.tree;
  const changed = start ? changedPaths(start, tree, run.outputs) : [];
  if (!start || changed.length === 0) return { baseline: passed, notes: [] };
  const current: Overlay = new Map(Object.keys(tree.files).map((file) => [file, 'live']));
  const trial = await runTrial<CheckResult>(
    { top: tree.top, checks: [check] },
    {
      subject: { commit: start.head },
      control: { commit: tree.head, overlay: current },
      // Ignored build output brings the new source along, so it is copied only where the check needs it.
      contents: ['inputs', 'everything'],
      run: (site) => site.run(check, { retries: run.retries, needsEveryTest: true }),
      failureOf: (result) => (result.passed ? null : `the check ${describeEnding(result.ending)}`),
    },
  );
  if (trial.kind === 'inconclusive') return without(trial.why);
  // Such a failure would pass for proof, and excuse the change from its hints.
  if (trial.kind === 'failed' && changed.some(declaresDependencies))
    return without("the base fails, but it was run with the change's dependencies");
  const reportName = saveReport(project, `${run.id}-baseline`, trial.outcome.report);
  return { baseline: toStoredCheck(trial.outcome, null, reportName), notes: [] };
}
