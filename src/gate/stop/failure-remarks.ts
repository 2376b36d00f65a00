import { nameTests, type StoredCheck } from '../../check/result.ts';
import { loadReport } from '../../check/saved-report.ts';
import { fenceAsData } from '../../output/fence.ts';
import type { Project } from '../../project/paths.ts';
import { recallFlakes } from '../../run/flakes.ts';
import { tolerationOf } from '../../run/known-failures.ts';
import { brief, describeTest, firstFew, plural } from '../../run/report/wording.ts';
import type { Run } from '../../run/schema.ts';
import { among, beyond, failuresOf, type TestId } from '../../runners/results/test-report.ts';
import { whyNotTolerated } from '../why-not-tolerated.ts';

const LISTED = 5;
const NAME_CHARS = 160;

function listed(heading: string, tests: TestId[]): string {
  const names = tests.map((test) => brief(describeTest(test), NAME_CHARS));
  return tests.length > 0 ? `${heading}\n${fenceAsData(firstFew(names, LISTED).join('\n'))}` : '';
}

function aboutOldFailures(project: Project, run: Run, check: StoredCheck): string[] {
  const report = loadReport(project, check);
  const failures = failuresOf(report);
  const known = tolerationOf(project, run)?.tolerated ?? [];
  const untolerated = beyond(failures, known);
  const old = among(untolerated, failuresOf(loadReport(project, run.baseline)));
  // A turn answers only for what it broke, even where the runner cannot pass over the rest.
  if (run.origin === 'always' && (old.length > 0 || !report?.canSelect)) {
    const older = among(failures, failuresOf(loadReport(project, run.baseline)));
    return [listed('These failed before this turn too, and may stay:', nameTests(older))];
  }
  const oldOnes =
    old.length === failures.length && old.length > 0
      ? `${old.length === 1 ? 'That test' : 'These tests'} failed before the run too, and must pass.`
      : listed('These failed before the run too, and must pass as well:', nameTests(old));
  const knownCount = failures.length - untolerated.length;
  if (knownCount === 0) return [oldOnes];
  const knownOnes = plural(knownCount, 'known failure');
  if (untolerated.length > 0 && report?.canSelect) {
    // After a crash the block quotes the output, with the known failures in it.
    const stays = report.isComplete
      ? `Not shown: ${knownOnes}, which may stay.`
      : listed('These failed before too, and may stay:', nameTests(among(failures, known)));
    return [oldOnes, stays];
  }
  const why = whyNotTolerated(report);
  if (why) return [oldOnes, `The ${knownOnes} cannot be tolerated, because ${why}.`];
  return [`No test fails beyond ${knownOnes}, which may stay. It is the rest of the command that fails.`];
}

/** What a block says of the failing tests, beside their messages. */
export function failureRemarks(project: Project, run: Run, check: StoredCheck, passAlone: TestId[]): string[] {
  const seenFlaky = beyond(among(check.failing, recallFlakes(project)), passAlone);
  return [
    ...aboutOldFailures(project, run, check),
    listed('These fail in the whole check but passed in a run of fewer files, so look for shared state:', passAlone),
    listed('These have been flaky before:', seenFlaky),
    check.partial ? 'If they fail only when run alone, stop again with no change, and the whole check runs.' : '',
  ];
}
