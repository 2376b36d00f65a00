import { languageOf } from '../../languages/languages.ts';
import { findAll } from '../../languages/reading/code.ts';
import { nearestTests } from '../../modules/nearest-tests.ts';
import { failuresOf, type TestReport } from '../../runners/results/test-report.ts';
import { RUNNERS } from '../../runners/runners.ts';
import { REACHES_OUT } from '../changes/additions.ts';
import type { Edit } from '../changes/edits.ts';
import type { Changes } from '../inspection.ts';
import { isSettings, type Reversal } from './reversals.ts';

/** The test files that the check is known to run. Null where its runners cannot be asked for some of them. */
export function selectableFiles({ baselineReport, report }: Changes): Set<string> | null {
  if (!report?.canSelect || !report.isComplete) return null;
  return new Set([...report.tests, ...(baselineReport?.tests ?? [])].map(({ file }) => file));
}

function isolatesFiles(report: TestReport | null): boolean {
  return report?.runners.every((name) => RUNNERS.find((runner) => runner.name === name)?.isolatesFiles) ?? false;
}

function newlyReachesOut({ before, after }: Edit): boolean {
  const known = new Set(before?.split('\n'));
  return (after ?? '').split('\n').some((line) => !known.has(line) && findAll(line, REACHES_OUT).length > 0);
}

/** The test files whose results these edits could have changed. Null for all of them. */
export function filesToReplay(changes: Changes, suspects: Reversal[]): string[] | null {
  const known = selectableFiles(changes);
  if (!known || suspects.some(isSettings)) return null;
  // Where files share a process, a test can patch what another uses, and so hide a failure that is old or new.
  // Within a package of Go, that takes no more than an assignment.
  const reachesOut = ({ edit }: Reversal): boolean => languageOf(edit.file).importsFolders ?? newlyReachesOut(edit);
  const mayLeak = !isolatesFiles(changes.report) && suspects.some(reachesOut);
  const reaching = (files: string[]): string[] =>
    nearestTests(changes.tree.top, files).filter((file) => known.has(file));
  const edited = suspects.map(({ file }) => file);
  const support = edited.filter((file) => !known.has(file));
  // One that no test names is loaded by the runner, or is read by a step that no adapter sees.
  if (support.some((file) => reaching([file]).length === 0)) return null;
  return [
    ...new Set([
      ...edited.filter((file) => known.has(file)),
      ...reaching(mayLeak ? changes.files : edited),
      // A test may also read a fixture without naming it, and those that failed had the most to gain.
      ...(mayLeak || support.length > 0 ? failuresOf(changes.baselineReport).map(({ file }) => file) : []),
    ]),
  ];
}
