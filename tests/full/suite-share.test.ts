import { expect, test } from 'vitest';
import { source, suite, testFile } from '../gate/suite.ts';

const NAMES = Array.from({ length: 20 }, (_, at) => `part${at}`);
const WAIT = 'Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 110);';
const body = (name, more = '') => `${WAIT}\n  assert.match(value, /^${name}/);${more}`;

test.each([
  ['its own module', (name) => `../src/${name}.js`],
  ['one index', () => '../index.js'],
])('from arming to commit, with each test importing %s, the suite runs at most 2.5 times', (_, from) => {
  const files = Object.fromEntries(
    NAMES.map((name) => [`test/${name}.test.js`, testFile(name, body(name), from(name))]),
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
  const stronger = testFile('part7', body('part7', "\n  assert.ok(value.endsWith('!'));"), from('part7'));
  box.write({ ...source('part7', 'part7!'), 'test/part7.test.js': stronger });
  expect(step('verify', () => box.cli(['verify', '--session', 's1'])).status).toBe(0);
  expect(step('green', box.stop).notice).toContain('realcheck: verified');
  step('ship', () => box.cli(['ship', '--session', 's1', '-m', 'Add the mark']));
  expect(box.git('log', '-1', '--format=%s')).toBe('Add the mark');
  expect(Object.values(shares).reduce((sum, share) => sum + share)).toBeLessThanOrEqual(2.5);
});
