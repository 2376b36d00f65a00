import { expect, test } from 'vitest';
import { fixOneBug, SUITES } from '../bench/equal-suites.ts';
import { source, suite, testFile } from '../gate/suite.ts';

const NAMES = Array.from({ length: 20 }, (_, at) => `part${at}`);
const WAIT = 'Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 110);';
const body = (name, more = '') => `${WAIT}\n  assert.match(value, /^${name}/);${more}`;

test.each(Object.keys(SUITES))('%s runs at most 2.5 times from arming to commit', { timeout: 600_000 }, (runner) => {
  const { box, reds, green, again, ship, total } = fixOneBug(SUITES[runner]);
  for (const { reason, share } of reds) {
    expect(reason).toMatch(/scales|Scale7/);
    expect(reason.length).toBeLessThanOrEqual(1200);
    expect(share).toBeGreaterThan(0);
    expect(share).toBeLessThanOrEqual(0.1);
  }
  expect(green.notice).toContain('realcheck: verified');
  for (const { share } of [green, again, ship]) expect(share).toBeLessThan(1);
  expect(box.git('log', '-1', '--format=%s')).toBe('Scale by seven');
  expect(total).toBeLessThanOrEqual(2.5);
});

test('the same holds where every test imports one index', () => {
  const files = Object.fromEntries(
    NAMES.map((name) => [`test/${name}.test.js`, testFile(name, body(name), '../index.js')]),
  );
  const index = `module.exports = {\n${NAMES.map((name) => `  ...require('./src/${name}.js'),\n`).join('')}};\n`;
  const box = suite(NAMES, { ...files, 'index.js': index });
  const shares = {};
  const step = (name, act) => {
    const result = act();
    shares[name] = box.ran().length / NAMES.length;
    return result;
  };

  step('arm', () => box.arm('node --test --test-concurrency=1 test/*.test.js'));
  for (const attempt of ['first', 'second']) {
    box.write(source('part7', attempt));
    expect(step(attempt, box.stop).reason).toContain('part7 works');
    expect(shares[attempt]).toBeLessThanOrEqual(0.1);
  }
  const stronger = testFile('part7', body('part7', "\n  assert.ok(value.endsWith('!'));"), '../index.js');
  box.write({ ...source('part7', 'part7!'), 'test/part7.test.js': stronger });
  expect(step('verify', () => box.cli(['verify', '--session', 's1'])).status).toBe(0);
  expect(step('green', box.stop).notice).toContain('realcheck: verified');
  step('ship', () => box.cli(['ship', '--session', 's1', '-m', 'Add the mark']));
  expect(box.git('log', '-1', '--format=%s')).toBe('Add the mark');
  expect(Object.values(shares).reduce((sum, share) => sum + share)).toBeLessThanOrEqual(2.5);
});
