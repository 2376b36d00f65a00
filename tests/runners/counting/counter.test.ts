import fc from 'fast-check';
import { expect, test } from 'vitest';
import { chatter, collect } from '../../output/support.ts';

async function count(text) {
  const { counts } = await collect(text);
  return counts && [counts.passed, counts.failed, counts.skipped];
}

const SUMMARIES = [
  ['      Tests  1 failed | 5 passed | 2 skipped | 1 todo (9)', [5, 1, 3]],
  ['      Tests  no tests', [0, 0, 0]],
  ['No test files found, exiting with code 0', [0, 0, 0]],
  ['Test Suites: 1 passed, 1 total\nTests:       2 skipped, 5 passed, 7 total', [5, 0, 2]],
  ['Tests:       0 total', [0, 0, 0]],
  ['No tests found, exiting with code 0', [0, 0, 0]],
  ['ℹ tests 9\nℹ suites 1\nℹ pass 5\nℹ fail 1\nℹ cancelled 1\nℹ skipped 1\nℹ todo 1', [5, 2, 2]],
  ['ok 1 - a\nok 2 - b\n1..2\n# tests 7\n# pass 7\n# fail 0', [7, 0, 0]],
  ['ok 1 - a.js\n1..1\n# { total: 7, pass: 6, skip: 1 }', [6, 0, 1]],
  ['1..4\nok 1 a\nnot ok 2 b\nok 3 c # skip slow\nnot ok 4 d # TODO', [1, 1, 2]],
  ['ok 1\n    ok 1 - inner\n    1..1\nok 2\n1..2', [2, 0, 0]],
  ['  5 passing (2s)\n  2 pending\n  1 failing', [5, 1, 2]],
  ['  5 tests passed\n  1 known failure\n  1 test todo', [5, 0, 2]],
  ['  ✔ cart › adds\n  ✔ cart › sums\n  ✘ [fail]: cart › pays\n  ─\n\n  1 test failed\n  1 test skipped', [2, 1, 1]],
  [' 5 pass\n 2 filtered out\n 0 fail\n 9 expect() calls\nRan 5 tests across 1 file. [8.00ms]', [5, 0, 0]],
  ['ok | 5 passed (3 steps) | 0 failed | 1 ignored | 2 filtered out (9ms)', [5, 0, 1]],
  ['Running 9 tests using 2 workers\n  1 failed\n  1 flaky\n  2 did not run\n  5 passed (1.2m)', [6, 1, 2]],
  ['=== 1 failed, 5 passed, 1 xpassed, 3 warnings, 2 errors in 65.10s (0:01:05) ===', [6, 3, 0]],
  ['5 passed, 4 subtests passed in 0.10s', [5, 0, 0]],
  ['5 deselected in 0.01s', [0, 0, 0]],
  ['Ran 5 tests in 0.001s\n\nOK', [5, 0, 0]],
  ['Ran 5 tests in 0.001s\n\nOK (skipped=1, expected failures=1)', [3, 0, 2]],
  ['test result: ok. 5 passed; 0 failed; 1 ignored; 0 measured; 2 filtered out; finished in 0.00s', [5, 0, 1]],
  [
    '    Starting 6 tests across 1 binary\ntest result: FAILED. 0 passed; 1 failed; 0 ignored; 0 measured; 5 filtered out\n' +
      '     Summary [   0.100s] 6 tests run: 5 passed (1 flaky), 1 failed, 2 skipped',
    [5, 1, 2],
  ],
  ['=== RUN   TestA\n--- PASS: TestA (0.00s)\n    --- SKIP: TestA/x (0.00s)\nok  \tshop\t0.1s', [1, 0, 1]],
  [
    '[INFO] Tests run: 6, Failures: 0, Errors: 0, Skipped: 1, Time elapsed: 0.1 s - in ATest\n' +
      '[WARNING] Tests run: 6, Failures: 0, Errors: 0, Skipped: 1',
    [5, 0, 1],
  ],
  ['[INFO] Tests are skipped.', [0, 0, 0]],
  ['CartTest > adds() PASSED\nCartTest > removes() SKIPPED', [1, 0, 1]],
  ['7 examples, 1 failure, 1 pending, 1 error occurred outside of examples', [5, 1, 1]],
  ['8 runs, 20 assertions, 1 failures, 1 errors, 1 skips', [5, 2, 1]],
  ['6 tests, 9 assertions, 0 failures, 0 errors, 1 pendings, 0 omissions, 0 notifications', [5, 0, 1]],
  ['2 doctests, 5 tests, 1 failure, 1 excluded', [5, 1, 1]],
  ['6 specs, 0 failures, 1 pending spec', [5, 0, 1]],
  ['OK (5 tests, 12 assertions)', [5, 0, 0]],
  ['Tests: 8, Assertions: 9, Errors: 1, Failures: 1, Skipped: 1, Risky: 2.', [5, 2, 1]],
  ['No tests executed!', [0, 0, 0]],
  ['Failed!  - Failed:     1, Passed:     5, Skipped:     2, Total:     8, Duration: 9 ms - A.dll (net8.0)', [5, 1, 2]],
  ['Test summary: total: 8, failed: 1, succeeded: 5, skipped: 2, duration: 1.2s', [5, 1, 2]],
  ['100% tests passed, 0 tests failed out of 6\n\t  2 - slow (Skipped)\n\t  3 - old (Disabled)', [5, 0, 2]],
  ['100% tests passed out of 5', [5, 0, 0]],
  ['No tests were found!!!', [0, 0, 0]],
];

test.each(SUMMARIES)('reads %j', async (text, expected) => {
  expect(await count(text)).toEqual(expected);
  expect(await count(`${text.replaceAll('\n', '\r\n')}\r\n${chatter(20_000)}`)).toEqual(expected);
});

test.each(['@shop/web:test: ', 'packages/web test: ', '[web] ', 'web-1  | '])('reads behind %j', async (prefix) => {
  expect(await count(`${prefix}      Tests  5 passed (5)\n${prefix}2 passed in 0.10s`)).toEqual([7, 0, 0]);
});

test.each([
  ['no tests', 'Found 0 errors.\nbuilt in 1.2s'],
  ['prose', 'batch 4 done, 0 failed\nall 5 passed\n  3 failed\n  2 pending\nok 200\nOK (skipped=1)'],
  ['a test name', '  ✓ prints "Tests: 5 passed, 5 total"'],
  ['TAP that was cut short', '1..5\nok 1\nok 2'],
  ['Go without -v', '--- FAIL: TestA (0.00s)\nFAIL\tshop\t0.1s\n?   \tshop/cmd\t[no test files]'],
  ['Gradle, which counts only when a test fails', 'CartTest > adds() FAILED\n5 tests completed, 1 failed'],
])('gives no count for %s', async (_, text) => {
  expect(await count(text)).toBeNull();
});

test('several runners add up, in any order', async () => {
  await fc.assert(
    fc.asyncProperty(fc.array(fc.constantFrom(...SUMMARIES), { minLength: 1, maxLength: 6 }), async (runs) => {
      const sum = [0, 1, 2].map((field) => runs.reduce((total, [, counts]) => total + counts[field], 0));
      expect(await count(runs.map(([text]) => text).join('\n'))).toEqual(sum);
    }),
    { numRuns: 300 },
  );
});

test('a summary counts even where the log has a gap', async () => {
  expect(await count(`${chatter(2e6)}5 passed in 0.10s\n${chatter(2e6)}`)).toEqual([5, 0, 0]);
});
