import { cannotFail } from '../../languages/reading/cannot-fail.ts';
import type { TestCase } from '../../languages/reading/test-cases.ts';
import { failuresOf, idOf, type TestId, testKey } from '../../runners/results/test-report.ts';
import { groupBy } from '../../system/group-by.ts';
import { comesFrom, declaredTests, keysOf } from '../changes/test-runs.ts';
import type { Changes, Proof } from '../inspection.ts';

export interface Proved extends Proof {
  /** Why it is not known. */
  obstacle?: string;
  ranAgain?: boolean;
}

/** What a run did to the tests that could fail on the original source. */
export interface NewChecks {
  tests: TestCase[];
  /** Tables, helpers, data, and tests in a language that is not read. */
  otherFiles: string[];
}

/** The tests that pass now and did not when `failed` was reported. A file that did not load stands for its tests. */
export function passingNow(changes: Changes, failed: TestId[]): TestId[] {
  const keys = keysOf(failed);
  const unloaded = new Set(failed.filter(({ name }) => name === '').map(({ file }) => file));
  const stillFailing = keysOf(failuresOf(changes.report));
  const passed = changes.report?.tests.filter(({ outcome }) => outcome === 'passed') ?? [];
  const turned = passed.filter((test) => keys.has(testKey(test)) || unloaded.has(test.file));
  const unique = new Map(turned.map((test) => [testKey(test), idOf(test)]));
  return [...unique].filter(([key]) => !stillFailing.has(key)).map(([, test]) => test);
}

/** Leaves out those that assert nothing or cannot fail. */
export function ableToFail(changes: Changes, results: TestId[]): TestId[] {
  return [...groupBy(results, ({ file }) => file)].flatMap(([file, ofFile]) => {
    const tests = declaredTests(changes, file);
    const idle = tests.filter(cannotFail);
    const isIdle = (result: TestId): boolean =>
      idle.some((test) => comesFrom(result, test)) &&
      tests.every((test) => idle.includes(test) || !comesFrom(result, test));
    return ofFile.filter((result) => !isIdle(result));
  });
}
