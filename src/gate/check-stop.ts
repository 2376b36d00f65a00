import fs from 'node:fs';
import type { CheckSpec } from '../check/spec.ts';
import { loadSnapshot } from '../git/snapshot.ts';
import { changedPaths, fileState, readTree, type Tree } from '../git/tree.ts';
import { type CheckRecord, isGated, type Run, runSchema } from '../run/schema.ts';
import { runPath } from '../run/store.ts';
import { eventOwner } from '../run/transition.ts';
import { UsageError } from '../store/errors.ts';
import type { Project } from '../store/project.ts';
import { readDerived } from '../store/stored.ts';
import type { Evidence } from './decide.ts';
import { ownOutput, writesOf } from './outputs.ts';
import { realcheckGate } from './realcheck-gate.ts';

const CANCEL_POLL_MS = 250;

/** What a stop learned, beside its evidence. */
export interface Observation {
  evidence: Evidence;
  /** The files after the check. */
  tree: Tree | null;
  outputs: string[];
  /** What the check changed that is not yet known as its output. */
  wrote: string[];
}

/** Aborts when another process cancels, pauses or replaces the run. */
function watchForCancel(project: Project, run: Run): { signal: AbortSignal; stop(): void } {
  const controller = new AbortController();
  const timer = setInterval(() => {
    const current = readDerived(runPath(project, run.key, 'state.json'), runSchema);
    if (current && (current.id !== run.id || !isGated(current))) controller.abort();
  }, CANCEL_POLL_MS);
  return { signal: controller.signal, stop: () => clearInterval(timer) };
}

/** What a pass is worth, given the files that it passed on. */
export async function judgePass(
  project: Project,
  run: Run,
  spec: CheckSpec,
  check: CheckRecord,
  seen: Pick<Observation, 'tree' | 'outputs'>,
  signal?: AbortSignal,
): Promise<Extract<Evidence, { kind: 'checked' }>> {
  const { tree, outputs } = seen;
  const passed = {
    kind: 'checked',
    check,
    changedNothing: false,
    findings: [],
    testEdits: [],
  } satisfies Partial<Evidence>;
  if (!run.snapshot) return { ...passed, notes: ['Without git, edits to the tests were not looked for.'] };
  const snapshot = loadSnapshot(project, run.snapshot);
  if (!snapshot) throw new UsageError("the run's snapshot is gone, so the tests cannot be compared. Arm a new run.");
  if (!tree)
    throw new UsageError('git cannot read the working tree, so the tests cannot be compared. Run "git status".');
  const changed = changedPaths(snapshot.tree, tree, outputs);
  const { inspectIntegrity } = await import('../integrity/inspect.ts');
  const { allowTestChanges, prove } = run;
  const results = {
    baselineCounts: run.baseline?.counts ?? null,
    baselineDigest: run.baseline?.digest,
    counts: check.counts,
  };
  const files = { snapshot, tree, changed, outputs };
  const found = await inspectIntegrity({ project, ...files, ...results, allowTestChanges, prove, check: spec, signal });
  return { ...passed, ...found, changedNothing: changed.length === 0 };
}

/** Runs the check for a claimed stop, until its verdict is about the files as they now are. */
export async function checkStop(
  project: Project,
  run: Run,
  spec: CheckSpec,
  before: Tree | null,
  wroteEarlier: string[],
): Promise<Observation> {
  if (!fs.existsSync(spec.cwd)) throw new UsageError(`the run's directory ${spec.cwd} is gone.`);
  const { signal, stop } = watchForCancel(project, run);
  const { guardAllow, retries } = run;
  const attempt = async (start: Tree | null) => {
    const result = await realcheckGate({
      project,
      check: spec,
      guardAllow,
      retries,
      trigger: 'stop',
      owner: eventOwner(run),
      signal,
    });
    const tree = start && readTree(start.top, start);
    return { result, tree, writes: writesOf(start, tree, run.outputs) };
  };
  try {
    let last = await attempt(before);
    let learned = ownOutput({ changed: wroteEarlier, created: [] }, { ...last.writes, created: [] }, () => false);
    const unexplained = (): string[] => {
      const known = new Set(learned);
      return last.writes.changed.filter((file) => !known.has(file));
    };
    if (last.result.refused === undefined && last.result.check.passed && unexplained().length > 0) {
      const first = last;
      last = await attempt(first.tree);
      const statIn = (tree: Tree | null, file: string): string | undefined =>
        tree ? fileState(tree, file)?.stat : undefined;
      const rewritten = (file: string): boolean => statIn(first.tree, file) !== statIn(last.tree, file);
      learned = [...learned, ...ownOutput(first.writes, last.writes, rewritten)];
    }
    const seen = { tree: last.tree, outputs: [...new Set([...run.outputs, ...learned])], wrote: unexplained() };
    if (last.result.refused !== undefined)
      return { ...seen, evidence: { kind: 'refused', reason: last.result.refused } };
    const { check } = last.result;
    if (!check.passed) {
      return {
        ...seen,
        evidence: { kind: 'checked', check, changedNothing: false, findings: [], testEdits: [], notes: [] },
      };
    }
    if (seen.wrote.length > 0) return { ...seen, evidence: { kind: 'unsettled', check, files: seen.wrote } };
    return { ...seen, evidence: await judgePass(project, run, spec, check, seen, signal) };
  } finally {
    stop();
  }
}
