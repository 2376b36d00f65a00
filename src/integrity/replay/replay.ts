import path from 'node:path';
import type { ServiceMove } from '../../check/copy/moved-service.ts';
import type { CheckResult } from '../../check/result.ts';
import { anyOf } from '../../system/patterns.ts';
import { firstChangedLine } from '../changes/edits.ts';
import { changedAssertions } from '../findings/lost-tests.ts';
import type { Changes, Finding, FindingsAndNotes } from '../inspection.ts';
import { withoutObstacles } from './obstacles.ts';
import { isSettings, type Reversal } from './reversals.ts';
import { tryVersions } from './try-versions.ts';

/** The original tests may lack coverage of the new code, or have the very lint errors that the run was to fix. */
const COVERAGE_OR_STYLE = anyOf(
  /coverage.{0,80}(?:threshold|not reached|not met|less than)|threshold.{0,80}not met/,
  /\d problems? \(\d|Code style issues|[Ww]ould reformat|^Diff in |^Found \d{1,9} errors?\.$/,
);
const DID_NOT_LOAD = /failed to run|Failed Suites|during collection/;

function failsOnFormOnly({ counts, log }: CheckResult): boolean {
  return !counts?.failed && !DID_NOT_LOAD.test(log) && COVERAGE_OR_STYLE.test(log);
}

function accuse(reversal: Reversal, assertionLines: Map<string, number>): Finding {
  const { file, before, after } = reversal.edit;
  const line = assertionLines.get(file) ?? firstChangedLine(reversal.edit);
  let how = `with this file's original ${isSettings(reversal) ? 'settings' : 'tests'}`;
  if (before === null) how = 'without this new file';
  else if (after === null) how = 'with this deleted file';
  return { kind: 'replay-failed', file, line, message: `the check fails ${how}` };
}

function sendToReview({ file, line, label }: ServiceMove): Finding {
  const message = `this changes how the tests find a service (${label}), so the original tests were not run; if that is meant, keep it`;
  return { kind: 'moved-service', file, line, message };
}

/** The edited tests that the failure names, and all edited settings and data, which a failure never names. */
function likelyCauses(suspects: Reversal[], { digest }: CheckResult, assertionLines: Map<string, number>): Reversal[] {
  const likely = suspects.filter(
    ({ edit, file }) => edit.role !== 'test' || assertionLines.has(file) || digest.includes(path.posix.basename(file)),
  );
  return likely.length > 0 ? likely : suspects;
}

/** Runs the check on the new source with the original tests, their data and the runner's settings. */
export async function replay(changes: Changes, reversals: Reversal[]): Promise<FindingsAndNotes> {
  const versions = new Map(reversals.map(({ file, version }) => [file, version]));
  const trial = await tryVersions(changes, versions, 'everything');
  if (trial.kind === 'passed') return { notes: ['The original tests pass too.'] };
  if (trial.kind === 'inconclusive') {
    if (trial.movedService) return { findings: [sendToReview(trial.movedService.move)] };
    return { notes: [`The original tests could not be replayed: ${trial.why}`] };
  }
  const next = withoutObstacles(reversals, trial.outcome.log);
  const suspects = (next ?? reversals).filter(({ isSuspect }) => isSuspect);
  if (suspects.length === 0) return { notes: ['The run supplied what the original tests lacked.'] };
  if (next) return replay(changes, next);
  const assertionLines = changedAssertions(changes.comparison);
  if (!suspects.some(isSettings) && assertionLines.size === 0 && failsOnFormOnly(trial.outcome)) {
    return { notes: ['The original tests fail only on coverage or style.'] };
  }
  const causes = likelyCauses(suspects, trial.outcome, assertionLines);
  return { findings: causes.map((reversal) => accuse(reversal, assertionLines)) };
}
