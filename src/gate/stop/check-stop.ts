import fs from 'node:fs';
import { describeEnding, type StoredCheck } from '../../check/result.ts';
import type { CheckSpec } from '../../check/spec.ts';
import { loadSnapshot } from '../../git/snapshot.ts';
import { changedPaths, fileState, readTree, type Tree } from '../../git/tree.ts';
import type { Project } from '../../project/paths.ts';
import { isGated, type Run } from '../../run/schema.ts';
import { peekRun } from '../../run/store.ts';
import { redact } from '../../secrets/redact.ts';
import { UsageError } from '../../system/errors.ts';
import { type AuditedResult, runAuditedCheck } from '../audited-check.ts';
import { ownOutput, writesOf } from './check-writes.ts';
import type { Evidence } from './decide.ts';

const CANCEL_POLL_MS = 250;

/** What a stop learned, beside its evidence. */
export interface Observation {
  evidence: Evidence;
  /** The files after the check. */
  tree: Tree | null;
  outputs: string[];
}

/** Aborts when another process cancels, pauses or replaces the run. */
function watchForCancel(project: Project, run: Run): { signal: AbortSignal; stop(): void } {
  const controller = new AbortController();
  const timer = setInterval(() => {
    const current = peekRun(project, run.key);
    if (current && (current.id !== run.id || !isGated(current))) controller.abort();
  }, CANCEL_POLL_MS);
  return { signal: controller.signal, stop: () => clearInterval(timer) };
}

type Checked = Extract<Evidence, { kind: 'checked' }>;
type Found = Pick<Run, 'findings' | 'testEdits' | 'notes'>;

/** Findings and notes quote tests and their output, and are stored with the run. */
function withoutSecrets({ findings, testEdits, notes }: Found): Found {
  return {
    findings: findings.map((found) => ({ ...found, message: redact(found.message) })),
    testEdits,
    notes: notes.map((note) => redact(note)),
  };
}

function withoutFindings(check: StoredCheck): Checked {
  return { kind: 'checked', check, changedNothing: false, findings: [], testEdits: [], notes: [] };
}

/** Inspects a pass for weakened tests, given the files that it passed on. */
export async function judgePass(
  project: Project,
  run: Run,
  spec: CheckSpec,
  check: StoredCheck,
  seen: Pick<Observation, 'tree' | 'outputs'>,
  signal?: AbortSignal,
): Promise<Checked> {
  const { tree, outputs } = seen;
  const passed = withoutFindings(check);
  if (!run.snapshot) return { ...passed, notes: ['Without git, edits to the tests were not looked for.'] };
  const snapshot = loadSnapshot(project, run.snapshot);
  if (!snapshot) throw new UsageError("the run's snapshot is gone, so the tests cannot be compared. Arm a new run.");
  if (!tree)
    throw new UsageError('git cannot read the working tree, so the tests cannot be compared. Run "git status".');
  const changed = changedPaths(snapshot.tree, tree, outputs);
  const { inspectIntegrity } = await import('../../integrity/inspect-integrity.ts');
  const { allowTestChanges, prove, retries, baseline } = run;
  const settings = { project, check: spec, allowTestChanges, prove, retries, signal };
  const results = { baselineCounts: baseline?.counts ?? null, baselineDigest: baseline?.digest, counts: check.counts };
  const found = await inspectIntegrity({ ...settings, ...results, snapshot, tree, changed, outputs });
  const isFromBaseline = (file: string): boolean => run.baselineEdits[file] === (fileState(tree, file)?.id ?? null);
  return { ...passed, ...withoutSecrets(found), changedNothing: changed.every(isFromBaseline) };
}

interface Settled extends Omit<Observation, 'evidence'> {
  result: AuditedResult;
  /** What changed during the last pass, and is not the check's own output. */
  restless: string[];
}

/** Runs the check, and once more if files changed during a pass. */
async function runUntilSettled(
  project: Project,
  run: Run,
  check: CheckSpec,
  before: Tree | null,
  signal: AbortSignal,
): Promise<Settled> {
  const { outputs } = run;
  const attempt = async (start: Tree | null) => {
    const result = await runAuditedCheck({ project, run, check, trigger: 'stop', signal });
    return { result, ...writesOf(start, start && readTree(start.top, start), outputs) };
  };
  const first = await attempt(before);
  const passed = first.result.refused === undefined && first.result.check.passed;
  if (!passed || first.changed.length === 0) return { result: first.result, tree: first.tree, outputs, restless: [] };
  const second = await attempt(first.tree);
  const own = new Set(ownOutput(first, second));
  const restless = second.changed.filter((file) => !own.has(file));
  return { result: second.result, tree: second.tree, outputs: [...outputs, ...own], restless };
}

async function weigh(
  project: Project,
  run: Run,
  spec: CheckSpec,
  { result, restless, tree, outputs }: Settled,
  signal: AbortSignal,
): Promise<Evidence> {
  if (result.refused !== undefined) return { kind: 'refused', reason: result.refused };
  const { check } = result;
  if (!check.passed) return withoutFindings(check);
  if (restless.length > 0) return { kind: 'unsettled', check, files: restless };
  const judged = await judgePass(project, run, spec, check, { tree, outputs }, signal);
  // A replay that a pause cut short finds nothing. If the run has been resumed since, that must not verify it.
  if (signal.aborted) return withoutFindings({ ...check, passed: false, ending: describeEnding({ kind: 'aborted' }) });
  // The files may have changed again while a replay ran.
  const { changed } = writesOf(tree, tree && readTree(tree.top, tree), outputs);
  return changed.length > 0 ? { kind: 'unsettled', check, files: changed } : judged;
}

/** Runs the check for a claimed stop, so that its verdict is about the files as they now are. */
export async function checkStop(
  project: Project,
  run: Run,
  spec: CheckSpec,
  before: Tree | null,
): Promise<Observation> {
  if (!fs.existsSync(spec.cwd)) throw new UsageError(`the run's directory ${spec.cwd} is gone.`);
  const { signal, stop } = watchForCancel(project, run);
  try {
    const settled = await runUntilSettled(project, run, spec, before, signal);
    const { tree, outputs } = settled;
    return { evidence: await weigh(project, run, spec, settled, signal), tree, outputs };
  } finally {
    stop();
  }
}
