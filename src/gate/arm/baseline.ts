import { spawnSync } from 'node:child_process';
import path from 'node:path';
import type { CheckResult } from '../../check/result.ts';
import { AUTO_TIMEOUT_MS, type CheckSpec } from '../../check/spec.ts';
import { fileState } from '../../git/tree.ts';
import { isSourceFile } from '../../languages/file-kinds.ts';
import type { Project } from '../../project/paths.ts';
import { readAuthorship } from '../../run/changes/authorship.ts';
import type { Run } from '../../run/schema.ts';
import { roleByPath } from '../../runners/file-roles.ts';
import { failuresOf, type TestRequest } from '../../runners/results/test-report.ts';
import { MINUTE } from '../../system/duration.ts';
import { recordCheck, runOrReuse } from '../audited-check.ts';
import type { Writes } from '../stop/check-writes.ts';
import { surveyFailures } from './survey-failures.ts';
import { refuseMissingRunner } from './vet-check.ts';
import { refuseUnmatched } from './vet-must-pass.ts';

const AUTO_BASELINE_MS = 30 * MINUTE;

/**
 * A host's sandbox may refuse Node's calls on the socket that a child has for its stdout, so Node drops what is
 * written there. That is how each file of `node --test` sends its results.
 */
function losesChildOutput(): boolean {
  return spawnSync(process.execPath, ['--print', '1'], { env: {}, encoding: 'utf8' }).stdout === '';
}

/** Runs the check as it stands before the work. An `auto` timeout is then set from how long it took. */
export async function takeBaseline(
  project: Project,
  run: Run,
  check: CheckSpec,
  isAuto: boolean,
): Promise<Pick<Run, 'baseline' | 'check'>> {
  const request = { project, run, check, trigger: 'baseline' } as const;
  const patient = isAuto ? { ...check, timeoutMs: AUTO_BASELINE_MS } : check;
  const start = (tests?: TestRequest): Promise<CheckResult> =>
    runOrReuse({ ...request, check: patient, tests }, { needsEveryTest: run.allowKnownFailures });
  // Asked to tolerate, if only nothing, cargo goes on past the first binary that fails.
  const first = await start(run.allowKnownFailures ? { tolerated: [] } : undefined);
  refuseMissingRunner(first);
  const result = run.allowKnownFailures ? await surveyFailures(first, check, project.root, start) : first;
  refuseUnmatched(run.mustPass, result.report);
  const recorded = recordCheck(request, result);
  // The first red stop, which runs outside the sandbox, then takes the baseline anew, from the snapshot.
  const hidesTests = failuresOf(result.report).some(({ name }) => name === '');
  const baseline = run.allowKnownFailures && hidesTests && losesChildOutput() ? null : recorded;
  const auto = Math.max(AUTO_TIMEOUT_MS, 2 * result.durationMs);
  return { baseline, check: isAuto ? { ...check, timeoutMs: auto } : check };
}

/**
 * Sorts what changed during a baseline beside which the agent may have worked. A new report is the check's output.
 * Anything else stays part of the change, but counts as work only if one of the agent's calls made it.
 */
export function sortBaselineWrites(project: Project, run: Run, { changed, created, tree }: Writes): Partial<Run> {
  if (!tree) return {};
  const authorOf = readAuthorship(project, run);
  const isUnclaimed = (file: string): boolean => authorOf?.(path.join(tree.top, file)) !== 'agent';
  const outputs = created.filter((file) => isUnclaimed(file) && !isSourceFile(file) && roleByPath(file) === 'source');
  const edits = changed.filter(isUnclaimed).map((file) => [file, fileState(tree, file)?.id ?? null]);
  // A failure may then be the agent's own. The first red stop takes the baseline anew, from the snapshot.
  const isTainted = run.allowKnownFailures && run.baseline?.failing.length && !changed.every(isUnclaimed);
  return { outputs, baselineEdits: Object.fromEntries(edits), ...(isTainted && { baseline: null }) };
}
