import path from 'node:path';
import type { ServiceMove } from '../../check/copy/moved-service.ts';
import type { TestResult } from '../../runners/results/test-report.ts';
import { anyOf } from '../../system/patterns.ts';
import { firstChangedLine } from '../changes/edits.ts';
import { changedExpectations, describeExpectation, type Expectation } from '../changes/expectations.ts';
import { hasSubstance } from '../changes/substance.ts';
import { comesFrom } from '../changes/test-runs.ts';
import type { Changes, Finding, FindingsAndNotes } from '../inspection.ts';
import { withoutObstacles } from './obstacles.ts';
import { isSettings, type Reversal } from './reversals.ts';
import { filesToReplay } from './selection.ts';
import { type Attempt, type Tried, tryVersions } from './try-versions.ts';

export interface Replayed extends FindingsAndNotes {
  /** The original tests pass on the new source, or lacked only what the run supplied. */
  holds?: boolean;
}

/** The original tests may lack coverage of the new code, or have the very lint errors that the run was to fix. */
const COVERAGE_OR_STYLE = anyOf(
  /coverage.{0,80}(?:threshold|not reached|not met|less than)|threshold.{0,80}not met/,
  /\d problems? \(\d|Code style issues|[Ww]ould reformat|^Diff in |^Found \d{1,9} errors?\.$/,
);
const DID_NOT_LOAD = /failed to run|Failed Suites|during collection/;
const LISTED_PER_FILE = 5;

function failsOnFormOnly({ counts, log, failed, report }: Attempt): boolean {
  const hasFailures = report?.isComplete ? failed.length > 0 : counts?.failed || DID_NOT_LOAD.test(log);
  return !hasFailures && COVERAGE_OR_STYLE.test(log);
}

function isResultOf({ origin, file, test }: Expectation, result: TestResult): boolean {
  return [origin, file, ''].includes(result.file) && test !== undefined && comesFrom(result, test);
}

function showChange(kind: string, expectation: Expectation, why: string): Finding {
  const { file, line } = expectation;
  return { kind, file, line, message: `${describeExpectation(expectation)}; ${why}` };
}

function accuse(reversal: Reversal, expectations: Expectation[], failed: TestResult[]): Finding[] {
  const { file, before, after } = reversal.edit;
  const named = failed.filter(({ name }) => name !== '');
  const changed = expectations.filter(
    (expectation) =>
      expectation.origin === file &&
      (failed.length === 0 ||
        (expectation.test ? named.some((test) => isResultOf(expectation, test)) : named.length > 0)),
  );
  const why =
    failed.length > 0 ? 'the original fails on the new source' : "the check fails with this file's original tests";
  if (changed.length > 0)
    return changed.slice(0, LISTED_PER_FILE).map((each) => showChange('replay-failed', each, why));
  let how = `with this file's original ${isSettings(reversal) ? 'settings' : 'tests'}`;
  if (before === null) how = 'without this new file';
  else if (after === null) how = 'with this deleted file';
  return [{ kind: 'replay-failed', file, line: firstChangedLine(reversal.edit), message: `the check fails ${how}` }];
}

function sendToReview({ file, line, label }: ServiceMove): Finding {
  const message = `this changes how the tests find a service (${label}), so the original tests were not run; if that is meant, keep it`;
  return { kind: 'moved-service', file, line, message };
}

/** The edits that a failure is owed to, as far as its results or its output tell. */
function likelyCauses(
  changes: Changes,
  suspects: Reversal[],
  attempt: Attempt,
  expectations: Expectation[],
): Reversal[] {
  const { failed, digest } = attempt;
  const failing = new Set(failed.map(({ file }) => file));
  const isExplained = (test: TestResult): boolean => expectations.some((each) => isResultOf(each, test));
  const holdsTests = ({ edit }: Reversal): boolean => Boolean(changes.comparison.before.get(edit.file)?.tests.length);
  const isNamed = ({ file }: Reversal): boolean =>
    failed.length > 0 ? failing.has(file) : digest.includes(path.posix.basename(file));
  const hasChange = ({ edit }: Reversal): boolean => expectations.some(({ origin }) => origin === edit.file);
  const named = suspects.filter(isNamed);
  if (named.length > 0 && failed.length > 0 && failed.every(isExplained)) return named;
  // A failure does not name settings, data or a helper.
  const likely = suspects.filter(
    (each) =>
      isNamed(each) ||
      (holdsTests(each) ? named.length === 0 && hasChange(each) : each.edit.role !== 'test' || hasChange(each)),
  );
  return likely.length > 0 ? likely : suspects;
}

/** With no source changed, the original tests would fail as they did in the baseline. */
function explainedByTests(changes: Changes, suspects: Reversal[]): Finding[] {
  if (!changes.beganRed || hasSubstance(changes, 'product')) return [];
  const message = 'the check failed before this edit, no source changed, and the original could not be run again';
  return suspects.flatMap(({ edit }) =>
    edit.before === null ? [] : { kind: 'not-replayed', file: edit.file, line: firstChangedLine(edit), message },
  );
}

/** Without a replay, nothing shows that a changed expectation was not bent to the source. */
function withoutVerdict(trial: Tried & { kind: 'inconclusive' }, expectations: Expectation[]): Replayed {
  if (trial.movedService) return { findings: [sendToReview(trial.movedService.move)] };
  const hasPassed = (expectation: Expectation): boolean => {
    const results = trial.tried?.report?.tests.filter((result) => isResultOf(expectation, result)) ?? [];
    return results.length > 0 && results.every(({ outcome }) => outcome === 'passed');
  };
  const untried = expectations.filter((expectation) => !hasPassed(expectation));
  return {
    findings: untried.map((each) =>
      showChange('not-replayed', each, 'the original could not be run on the new source'),
    ),
    notes: [`The original tests could not be replayed: ${trial.why}`],
  };
}

/** Runs the check on the new source with the original tests, their data and the runner's settings. */
export async function replay(changes: Changes, reversals: Reversal[]): Promise<Replayed> {
  const suspected = reversals.filter(({ isSuspect }) => isSuspect);
  const files = new Set(suspected.map(({ edit }) => edit.file));
  const all = changedExpectations(changes.comparison, changes.edits, changes.nameChanges);
  const expectations = all.filter(({ origin }) => files.has(origin));
  const versions = new Map(reversals.map(({ file, version }) => [file, version]));
  const only = filesToReplay(changes, suspected)?.filter((file) => versions.get(file) !== null) ?? null;
  // New files alone, each in a process of its own.
  if (only?.length === 0) return { holds: true };
  // Such a change is a finding whether the copy or the source is at fault.
  const speaksForItself = ({ failed }: Attempt): boolean =>
    failed.length > 0 && failed.every((test) => expectations.some((each) => isResultOf(each, test)));
  const experiment = { versions, contents: 'everything', speaksForItself } as const;
  const selected = await tryVersions(changes, { ...experiment, only });
  // A selection that found no test has shown nothing.
  const isEmpty = only !== null && selected.kind === 'passed' && !selected.outcome.report?.tests.length;
  // Nor has one that fails with the new tests too: it may lack a file that they depend on, such as a new patch.
  const failsAlone = only !== null && selected.kind === 'inconclusive' && selected.tried && !selected.movedService;
  const trial = isEmpty || failsAlone ? await tryVersions(changes, { ...experiment, only: null }) : selected;
  if (trial.kind === 'passed') return { holds: true, notes: ['The original tests pass too.'] };
  if (trial.kind === 'inconclusive') {
    const { findings = [], notes } = withoutVerdict(trial, expectations);
    return { findings: findings.length > 0 ? findings : explainedByTests(changes, suspected), notes };
  }
  const { outcome } = trial;
  const next = withoutObstacles(reversals, [outcome.log, ...outcome.failed.map(({ message }) => message)].join('\n'));
  const suspects = (next ?? reversals).filter(({ isSuspect }) => isSuspect);
  if (suspects.length === 0) return { holds: true, notes: ['The run supplied what the original tests lacked.'] };
  if (next) return replay(changes, next);
  if (!suspects.some(isSettings) && !expectations.some(({ test }) => test) && failsOnFormOnly(outcome)) {
    return { holds: true, notes: ['The original tests fail only on coverage or style.'] };
  }
  const causes = likelyCauses(changes, suspects, outcome, expectations);
  return { findings: causes.flatMap((reversal) => accuse(reversal, expectations, outcome.failed)) };
}
