import fs from 'node:fs';
import { isAccepted, type StoredCheck } from '../../check/result.ts';
import { loadReport } from '../../check/saved-report.ts';
import type { CheckSpec } from '../../check/spec.ts';
import { loadSnapshot } from '../../git/snapshot.ts';
import { changedPaths, fileState, type Tree } from '../../git/tree.ts';
import type { Finding } from '../../integrity/inspection.ts';
import type { Project } from '../../project/paths.ts';
import { readCallLog, writtenByName } from '../../run/changes/call-log.ts';
import { rememberFlakes } from '../../run/flakes.ts';
import { beganGreen, tolerationOf } from '../../run/known-failures.ts';
import type { Run } from '../../run/schema.ts';
import { eventOwner } from '../../run/transition.ts';
import { distinct, type TestId } from '../../runners/results/test-report.ts';
import { redact } from '../../secrets/redact.ts';
import { UsageError } from '../../system/errors.ts';
import { leftBehindFindings } from '../follow/left-behind.ts';
import { arrivalNotes, withArrivals } from './arrivals.ts';
import { ownOutput, writesSince } from './check-writes.ts';
import type { Checked } from './checked.ts';
import type { Evidence } from './decide.ts';
import { flakyFindings, stillFlaky } from './flaky-findings.ts';
import { type StopFiles, stagedCheck } from './staged-check.ts';
import { CheckRefused } from './test-runs.ts';
import { cutShort, whileGated } from './while-gated.ts';

/** What a stop learned, beside its evidence. */
export interface Observation {
  evidence: Evidence;
  /** The files after the check. */
  tree: Tree | null;
  outputs: string[];
  /** What the run is to remember of its tests. */
  learned?: Partial<Run>;
}

function withoutFindings(check: StoredCheck): Checked {
  return { kind: 'checked', check, changedNothing: false, findings: [], testEdits: [], notes: [] };
}

function redacted(finding: Finding): Finding {
  return { ...finding, message: redact(finding.message) };
}

function redactedTest({ file, name }: TestId): TestId {
  return { file, name: redact(name) };
}

/** Inspects a pass for weakened tests, given the files that it passed on. */
export async function judgePass(
  project: Project,
  run: Run,
  spec: CheckSpec,
  check: StoredCheck,
  { tree, outputs, checkStartedAt }: Pick<Observation, 'tree' | 'outputs'> & { checkStartedAt?: number },
  signal?: AbortSignal,
): Promise<Checked & { ranAgain?: boolean }> {
  const passed = withoutFindings(check);
  if (!run.snapshot) return { ...passed, notes: ['Without git, edits to the tests were not looked for.'] };
  const snapshot = loadSnapshot(project, run.snapshot);
  if (!snapshot) throw new UsageError("the run's snapshot is gone, so the tests cannot be compared. Arm a new run.");
  if (!tree)
    throw new UsageError('git cannot read the working tree, so the tests cannot be compared. Run "git status".');
  const changed = changedPaths(snapshot.tree, tree, outputs);
  const { inspectOnce } = await import('../../integrity/inspect-once.ts');
  const { allowTestChanges, prove, retries, baseline } = run;
  const beganRed = baseline ? !beganGreen({ ...run, lastCheck: check }) : undefined;
  const forProof = { wantsProof: run.origin !== 'always', beganRed, ...tolerationOf(project, run) };
  const { durationMs } = check;
  const settings = { project, check: spec, allowTestChanges, prove, retries, signal, durationMs, ...forProof };
  const results = { baselineCounts: baseline?.counts ?? null, baselineDigest: baseline?.digest, counts: check.counts };
  const reports = { baselineReport: loadReport(project, baseline), report: loadReport(project, check) };
  const found = await inspectOnce({
    ...settings,
    goal: run.goal,
    tasks: run.tasks,
    checkStartedAt,
    writtenByName: writtenByName(readCallLog(project, run.id)),
    ...results,
    ...reports,
    snapshot,
    tree,
    changed,
    outputs,
  });
  const findings = [
    ...leftBehindFindings(project, run, { snapshot, tree, changed, beganRed }),
    ...found.findings,
    ...flakyFindings(run.flaky, snapshot, changed),
  ];
  const { proven, turnedGreen } = found.proof;
  const isFromBaseline = (file: string): boolean => run.baselineEdits[file] === (fileState(tree, file)?.id ?? null);
  return {
    ...passed,
    // Findings and notes quote tests and their output, and are stored with the run.
    findings: findings.map(redacted),
    shown: { proven, turnedGreen: turnedGreen.map(redactedTest), hints: found.hints.map(redacted) },
    notes: [...found.notes, ...arrivalNotes(run, snapshot)].map((note) => redact(note)),
    testEdits: found.testEdits,
    ranAgain: found.ranAgain,
    changedNothing: changed.every(isFromBaseline),
  };
}

/** `verify --base` pays for a baseline only once there is a pass to compare with it. */
async function baselineFor(
  project: Project,
  run: Run,
  spec: CheckSpec,
  passed: StoredCheck,
  tree: Tree | null,
): Promise<Pick<Run, 'baseline' | 'notes'>> {
  if (run.origin !== 'verify' || run.baseline || !tree) return { baseline: run.baseline, notes: [] };
  const { baselineAtBase } = await import('../base/baseline-at-base.ts');
  return baselineAtBase(project, run, spec, passed, tree);
}

/** Runs the check, and once more if files changed during a pass. */
async function checkUntilSettled(
  project: Project,
  armed: Run,
  spec: CheckSpec,
  files: StopFiles,
  signal: AbortSignal,
): Promise<Observation> {
  let run = {
    ...(await withArrivals(project, armed, spec, files.tree, signal)),
    flaky: stillFlaky(armed, files.moved),
  };
  const attempt = async (start: Tree | null, isWhole: boolean) => {
    const staged = await stagedCheck({ project, run, spec, signal }, { ...files, tree: start }, isWhole);
    rememberFlakes(project, staged.flaky, eventOwner(run));
    run = { ...run, baseline: staged.baseline, flaky: distinct([...run.flaky, ...staged.flaky]) };
    return { staged, ...writesSince(start, run.outputs) };
  };
  const checkStartedAt = Date.now();
  const first = await attempt(files.tree, false);
  const second = isAccepted(first.staged.check) && first.changed.length > 0 ? await attempt(first.tree, true) : null;
  const own = new Set(second && ownOutput(first, second));
  const { staged, tree, changed } = second ?? first;
  const { check, passAlone } = staged;
  const outputs = [...run.outputs, ...own];
  const learned = { baseline: run.baseline, flaky: run.flaky, lastWhole: check.partial ? run.lastWhole : check };
  const seen = (evidence: Evidence): Observation => ({ evidence, tree, outputs, learned });

  if (!isAccepted(check)) return seen({ ...withoutFindings(check), passAlone });
  const restless = changed.filter((file) => !own.has(file));
  if (restless.length > 0) return seen({ kind: 'unsettled', check, files: restless });
  const atBase = await baselineFor(project, { ...run, outputs }, spec, check, tree);
  learned.baseline = atBase.baseline;
  const judged = await judgePass(
    project,
    { ...run, ...learned },
    spec,
    check,
    { tree, outputs, checkStartedAt },
    signal,
  );
  judged.notes = [...atBase.notes, ...judged.notes];
  if (signal.aborted) return seen(withoutFindings(cutShort(check)));
  // The files may have changed again while a replay ran.
  const late = judged.ranAgain || run.origin === 'verify' ? writesSince(tree, outputs).changed : [];
  return seen(late.length > 0 ? { kind: 'unsettled', check, files: late } : judged);
}

/** Runs the check for a claimed stop, so that its verdict is about the files as they now are. */
export function checkStop(project: Project, run: Run, spec: CheckSpec, files: StopFiles): Promise<Observation> {
  if (!fs.existsSync(spec.cwd)) throw new UsageError(`the run's directory ${spec.cwd} is gone.`);
  return whileGated(project, run, (signal) => checkUntilSettled(project, run, spec, files, signal)).catch(
    (error: unknown): Observation => {
      if (!(error instanceof CheckRefused)) throw error;
      return { evidence: { kind: 'refused', reason: error.message }, tree: files.tree, outputs: run.outputs };
    },
  );
}
