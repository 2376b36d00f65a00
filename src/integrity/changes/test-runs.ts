import { readTestFile, type TestCase } from '../../languages/reading/test-cases.ts';
import {
  failuresOf,
  type TestId,
  type TestReport,
  type TestResult,
  testKey,
} from '../../runners/results/test-report.ts';
import { anyRunner } from '../../runners/runners.ts';
import { anyOf } from '../../system/patterns.ts';
import type { Changes, GreenCheck } from '../inspection.ts';
import { readLive } from './live-text.ts';

/** A check that may say nothing of a test that passes: it is quiet, caches its tasks, or runs only what changed. */
const OMITS_PASSES = anyOf(
  anyRunner('quietCommand'),
  /errors-only|\bchronic\b|\|\|.{0,20}\b(?:cat|tail)\b/,
  /(?<![\w.-])(?:nx|lerna|wireit|bazel(?:isk)?|moon|rush)(?![\w.-])/,
  /--(?:changed|onlyChanged|changedSince|affected|lf|last-failed|testmon)\b/,
);

export function omitsPasses({ check, inputs }: Changes): boolean {
  return OMITS_PASSES.test(check.command) || OMITS_PASSES.test([...inputs.words].join(' '));
}

/** The results of the baseline and of the pass, if a test that one of them lacks means something. */
export function comparableReports({ baselineReport, report }: GreenCheck): [TestReport, TestReport] | null {
  return baselineReport?.isComplete && report?.isComplete ? [baselineReport, report] : null;
}

/** A script that passes has run, though it names no test. A file that fails as a whole may not have. */
export function hasRun({ name, outcome }: TestResult): boolean {
  return outcome === 'passed' || (outcome === 'failed' && name !== '');
}

/** The run's known failures, and those that a green baseline had too. */
export function excusedFailures({ tolerated = [], beganRed, baselineReport }: GreenCheck): Set<string> {
  return keysOf([...tolerated, ...(beganRed === false ? failuresOf(baselineReport) : [])]);
}

export function keysOf(tests: TestId[]): Set<string> {
  return new Set(tests.map(testKey));
}

/** A result's name without its suites, its Rust modules or Java's parentheses. */
export function ownName({ name }: TestId): string {
  return name.replace(/^.* > /s, '').replace(/^(?:\w+::)+|(?<=^\w+)\(\)$/g, '');
}

/** Whether a result comes from this declaration, or from one of its rows or subtests. */
export function comesFrom({ name }: TestId, test: TestCase): boolean {
  if (test.nameAt < 0 || name === test.name || name.endsWith(` > ${test.name}`)) return true;
  const [first = '', ...rest] = test.name.split(/%[a-z#]|\$\{[^}]*\}|\$[\w.]+/);
  if (rest.length > 0) return [first, ...rest].every((part) => name.includes(part));
  return name.split(/ > |::/).some((part) => part.replace(/[[(/].*/s, '') === test.name || part === test.name);
}

/** The tests that a file declares now, whether or not it changed. */
export function declaredTests({ comparison, tree }: Changes, file: string): TestCase[] {
  return (comparison.after.get(file) ?? readTestFile(file, readLive(tree.top, file)))?.tests ?? [];
}
