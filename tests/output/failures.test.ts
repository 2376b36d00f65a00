import fs from 'node:fs';
import { gunzipSync } from 'node:zlib';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { excerpt } from '../../src/output/excerpt.ts';
import { describeFailures, digestFailures } from '../../src/output/failures.ts';
import { TOKENS } from '../secrets/samples.ts';
import { chatter, collect, pieces } from './support.ts';

const options = { maxChars: 4000, top: '/srv/shop', env: {} };
const MESSAGE = [
  'AssertionError: expected 1140 to be 1080',
  '    at total (/srv/shop/src/cart.js:9:3)',
  '    at file:///srv/shop/test/cart.test.js:55:20',
  '    at throwAssertionError (/srv/shop/node_modules/chai/index.js:1:1)',
  '    at Test.run (node:internal/test_runner/test:796:25)',
].join('\n');
const failure = (name, message = MESSAGE) => ({
  file: 'test/cart.test.js',
  name,
  outcome: 'failed',
  line: 55,
  message,
});
const many = (count) => Array.from({ length: count }, (_, n) => failure(`case ${count - n}`, `Error: wrong sum ${n}`));

describe('describeFailures', () => {
  test("gives the place, the name, the values and the project's frames", () => {
    expect(describeFailures([failure('cart > sums'), failure('cart > sums')], options)).toBe(
      'FAIL test/cart.test.js:55 > cart > sums\nAssertionError: expected 1140 to be 1080\n    at total (src/cart.js:9:3)',
    );
  });

  test.each([
    [true, ''],
    [false, '\n  actual: 3,\n  expected: 4,'],
  ])('keeps of an uncaught assertion only values that its message lacks (generated: %s)', (isGenerated, values) => {
    const fields = `generatedMessage: ${isGenerated},\n  code: 'ERR_ASSERTION',\n  actual: 3,\n  expected: 4,\n  operator: '=='`;
    const message = `node:assert:95\n  throw new AssertionError(obj);\n  ^\n\nAssertionError: no\n    at run (node:internal/main:1:1) {\n  ${fields}\n}\n\nNode.js v20.20.2`;
    expect(describeFailures([failure('', message)], options)).toBe(
      `FAIL test/cart.test.js:55\nAssertionError: no${values}`,
    );
  });

  test('says an error once, however many tests it fails', () => {
    expect(describeFailures([failure('a'), failure('b')], options).match(/1140/g)).toHaveLength(1);
  });

  test('keeps the order, and counts what it leaves out', () => {
    const text = describeFailures(many(500), options);
    expect(text).toMatch(/^FAIL \S+ > case 500\n/);
    expect(text).toContain(`… and ${500 - text.match(/^FAIL/gm).length} more failing tests`);
  });

  test('masks a secret wherever the cut falls', () => {
    const secretive = failure(`logs in as ${TOKENS.github}`, `Error: ${'bad opensesame '.repeat(200)}`);
    for (let maxChars = 200; maxChars < 240; maxChars++) {
      const text = describeFailures([secretive], { ...options, maxChars, env: { DB_PASSWORD: 'opensesame' } });
      expect(text).not.toMatch(/open|ghp_/);
    }
  });

  test('never passes the limit', () => {
    const failures = fc.array(fc.tuple(pieces(20), pieces(300)), { minLength: 1, maxLength: 8 });
    fc.assert(
      fc.property(failures, fc.integer({ min: 1, max: 2000 }), (pairs, maxChars) => {
        const text = describeFailures(
          pairs.map(([name, message]) => failure(name, message)),
          { ...options, maxChars },
        );
        expect(text.length).toBeLessThanOrEqual(maxChars);
      }),
    );
  });
});

describe('digestFailures', () => {
  const RUN = `✔ is empty (1ms)\n✖ sums (2ms)\n  ${MESSAGE}\nℹ tests 2\nℹ pass 1\nℹ fail 1\n`;
  const digest = (log, isComplete = true) =>
    digestFailures({ digest: 'the output', log, report: { tests: [failure('sums')], isComplete } }, options);

  test("adds nothing of the runner's own output", () => {
    expect(digest(`> shop@1 test\n${RUN}npm error code 1\n`)).toBe(describeFailures([failure('sums')], options));
  });

  test.each([
    ['after', `${RUN}src/pay.js\n  3:1  error  'fee' is not defined\n`, /pay\.js\n.*'fee'/],
    ['after, in calm words,', `${RUN}would reformat pay.py\n`, /would reformat/],
    ['after, with its place below,', `${RUN}F821 Undefined name\n   --> pay.py:110:12\n`, /pay\.py:110/],
    ['before', `[warn] Code style issues found in pay.js\n${RUN}`, /Code style/],
    ['between', `${RUN}src/pay.ts(3,1): error TS2304: Cannot find name 'fee'.\n${RUN}`, /TS2304/],
  ])('keeps a step that failed %s the tests', (_, log, expected) => {
    expect(digest(log)).toMatch(expected);
  });

  test.each([
    ['a build', 'Cleaning ./dist\n  dist/index.mjs (exports: cancel, S_ERROR)\n- 3 chunks, as expected\n'],
    ["an interpreter's warning", '/srv/conftest.py:52: UserWarning:\n    WARNING: mixed setup\n  warnings.warn(\n'],
  ])('leaves out %s before the tests', (_, before) => {
    expect(digest(before + RUN)).not.toContain('Other output');
  });

  test("leaves out a workspace's builds that passed, and its word on the task that ran the tests", () => {
    const build = ['[info] Building api', '', '  dist/index.mjs (3 kB)', '[success] Built', 'Done'];
    const tests = `${RUN}Failed\n`.replace(/^(?=.)/gm, 'apps/web test: ');
    expect(digest(build.map((line) => `apps/api build: ${line}\n`).join('') + tests)).not.toContain('Other output');
  });

  test('shows all that follows tests whose failures are known, in its order', () => {
    const lint = ['> lint', '  pay.py:9:3', '  ✖ 9:3 no such name', ...Array(30).fill('   |   return total + fee')];
    const report = { tests: [failure('sums')], isComplete: true };
    const text = digestFailures({ digest: '', log: RUN + lint.join('\n'), report }, options, []);
    expect(text).toContain(lint.slice(1).join('\n'));
  });

  test("keeps another task's failure, though it names no place and is printed amid the tests", () => {
    const tests = RUN.replace(/^(?=.)/gm, 'web:test: ');
    const build = ['', 'bundling', '', 'Error: no entry point', ''].map((line) => `api:build: ${line}\n`).join('');
    expect(digest(tests + build + tests)).toContain('api:build: Error: no entry point');
  });

  test.each(['maven', 'gradle'])("leaves out %s's advice, and what passing tests logged", (tool) => {
    const { log } = collect(gunzipSync(fs.readFileSync(new URL(`../fixtures/logs/${tool}.log.gz`, import.meta.url))));
    const message = 'java.lang.AssertionError: expected:<42> but was:<41>';
    const report = { tests: [{ file: '', name: 'ShopTest > totals', outcome: 'failed', message }], isComplete: true };
    expect(digestFailures({ digest: '', log, report }, options)).toBe(`FAIL ShopTest > totals\n${message}`);
  });

  test('leaves a crash to the digest of the output', () => {
    expect(digest(RUN, false)).toBe('the output');
  });
});

describe('the digest of output', () => {
  test('drops passing tests and foreign frames, though they would fit', () => {
    const text = excerpt(`${chatter(1500, (n) => `✔ rounds ${n}`)}✖ sums\n${MESSAGE}`, 4000);
    expect(text).toContain('src/cart.js:9');
    expect(text).not.toMatch(/rounds|node_modules|node:internal/);
  });

  test("shows a crash of Python by the project's frames", () => {
    const progress = chatter(1500, (n) => `tests/test_${n}.py ....s..  [ 40%]`);
    const frames = chatter(4000, (n) => `  File "/venv/site-packages/pluggy/_hooks.py", line ${n} in call`);
    const crash = 'Fatal Python error: Segmentation fault\n  File "/srv/shop/cart.py", line 9 in total\n';
    const text = excerpt(progress + crash + frames, 4000);
    expect(text).toContain(crash);
    expect(text.match(/pluggy|40%/g) ?? []).toHaveLength(0);
  });

  test.each(['apps/web test: ', '@shop/web:test: ', '@shop/web: ', '[1] ', 'web-1  | '])(
    'keeps a diff behind "%s"',
    (prefix) => {
      const diff = chatter(400, (n) => `-   "sku": "${'abcdefghijklmnopqrstuvwxyz'.slice(n)}",`);
      const log = `${chatter(9000)}● lists stock\n\n  Error: not equal\n${diff}  at a.test.js:4:1\n${chatter(9000)}`;
      const text = excerpt(log.replace(/^/gm, prefix), 1000);
      expect(text.match(/sku/g)).toHaveLength(excerpt(log, 1000).match(/sku/g).length);
      expect(text).toContain(`${prefix}● lists stock`);
    },
  );
});
