import type { Contents, CopySite } from '../../check/copy/copy-site.ts';
import { runTrial, type Trial } from '../../check/copy/trial.ts';
import { type CheckResult, describeEnding, exitedZero } from '../../check/result.ts';
import type { Overlay } from '../../checkout/overlay.ts';
import { readOriginal } from '../../git/snapshot.ts';
import { fileState } from '../../git/tree.ts';
import { beyond, failuresOf, idOf, type TestResult, testKey } from '../../runners/results/test-report.ts';
import { excusedFailures, keysOf } from '../changes/test-runs.ts';
import type { Changes } from '../inspection.ts';

/** A file as the snapshot had it, with other text, or absent. */
export type Version = 'original' | { text: string } | null;

export interface Attempt extends CheckResult {
  /** The tests that failed here and do not fail in the live tree. */
  failed: TestResult[];
  /** Whether the copy had every ignored file. */
  hadEverything: boolean;
}

export interface Experiment {
  versions: Map<string, Version>;
  contents: Contents;
  /** The test files to run; null for all. */
  only: string[] | null;
  /** Whether a failure needs no control, since the control could not change what follows from it. */
  speaksForItself(attempt: Attempt): boolean;
}

/** After a control, `outcome.failed` holds just the tests that pass in it. `tried` is the subject, whatever came of it. */
export type Tried = Trial<Attempt> & { tried?: Attempt };

function overlaysOf(changes: Changes, versions: Map<string, Version>): { current: Overlay; overlay: Overlay } {
  const { files, outputs, snapshot, tree, submoduleOriginals } = changes;
  const differing = [...files, ...outputs, ...Object.keys({ ...snapshot.tree.files, ...tree.files })];
  const current: Overlay = new Map([...differing, ...versions.keys()].map((file) => [file, 'live']));
  const overlay = new Map(current);
  for (const [file, version] of versions) {
    if (version !== 'original') overlay.set(file, version && Buffer.from(version.text));
    else if (submoduleOriginals.has(file)) overlay.set(file, submoduleOriginals.get(file) ?? null);
    else if (fileState(snapshot.tree, file)) overlay.set(file, readOriginal(snapshot, file));
    // A committed original is left to git, which restores its mode and filters.
    else overlay.delete(file);
  }
  return { current, overlay };
}

const isGreen = (attempt: Attempt): boolean => exitedZero(attempt) && attempt.failed.length === 0;

/** The subject's failures that the control does not share. A file that did not load must load there. */
function confirmedBy(control: Attempt, { failed }: Attempt): TestResult[] {
  const passed = control.report?.tests.filter(({ outcome }) => outcome === 'passed') ?? [];
  const [failing, running] = [keysOf(control.failed), new Set(passed.map(({ file }) => file))];
  const passing = keysOf(passed);
  const troubled = new Set(control.failed.map(({ file }) => file));
  // The original of a renamed test has no result of its own in the control.
  const holds = (test: TestResult): boolean =>
    passing.has(testKey(test)) || (running.has(test.file) && !troubled.has(test.file));
  return failed.filter((test) => !failing.has(testKey(test)) && holds(test));
}

/** Runs the check with some files in another version. The control is the current files. */
export async function tryVersions(changes: Changes, experiment: Experiment): Promise<Tried> {
  const { snapshot, tree, check, retries, signal, report } = changes;
  const { current, overlay } = overlaysOf(changes, experiment.versions);
  // Not all known failures: one that passes now must pass with its original test too.
  const excused = excusedFailures(changes);
  const tolerated = failuresOf(report)
    .filter((test) => excused.has(testKey(test)))
    .map(idOf);
  let tried: Attempt | undefined;
  let confirmed: TestResult[] = [];

  const run = async (site: CopySite, role: 'subject' | 'control'): Promise<Attempt> => {
    const only = experiment.only ?? undefined;
    const result = await site.run(check, { retries, signal, tests: { only, tolerated } });
    const passed = keysOf(result.report?.tests.filter(({ outcome }) => outcome === 'passed') ?? []);
    // A command that exits 0 may itself have run a failing test again.
    const failed = beyond(failuresOf(result.report), tolerated).filter(
      (test) => !exitedZero(result) || !passed.has(testKey(test)),
    );
    const attempt = { ...result, failed, hadEverything: site.isComplete };
    if (role === 'subject') tried = attempt;
    else if (tried) confirmed = confirmedBy(attempt, tried);
    return attempt;
  };
  const trial = await runTrial<Attempt>(
    { top: tree.top, checks: [check] },
    {
      subject: { commit: snapshot.tree.head, overlay },
      control: { commit: snapshot.tree.head, overlay: current },
      contents: [experiment.contents],
      run,
      needsControl: (attempt) => !experiment.speaksForItself(attempt),
      failureOf: (attempt) =>
        isGreen(attempt) || (attempt !== tried && confirmed.length > 0)
          ? null
          : `the check ${describeEnding(attempt.ending)}`,
      signal,
    },
  );
  if (trial.kind !== 'failed' || confirmed.length === 0) return { ...trial, tried };
  return { ...trial, outcome: { ...trial.outcome, failed: confirmed }, tried };
}
