import { expect, test } from 'vitest';
import { installed } from '../support/installed.ts';
import { withShip } from './calc-project.ts';

const FILES = 20;
const source = (value) => `exports.value = () => ${value};\n`;
const testOf = (n, body = `assert.equal(value(), ${n});`) => `const assert = require('node:assert');
const { value } = require('../src/part${n}.js');
require('node:fs').appendFileSync(process.env.HOME + '/ran', '${n}\\n');
require('node:test')('part ${n}', () => {
  ${body}
});
`;

/** Each part has a test file, which notes that it ran. */
function parts(count, files = {}, config = {}) {
  const entries = Array.from({ length: count }, (_, n) => [
    [`src/part${n}.js`, source(n)],
    [`test/part${n}.test.js`, testOf(n)],
  ]);
  const verification = { command: 'node --test' };
  const box = installed({ ...Object.fromEntries(entries.flat()), ...files }, { config: { verification, ...config } });
  /** The parts whose tests ran during `act`. */
  const ranIn = (act) => {
    box.write({ '../ran': '' });
    act();
    return box.read('../ran').split('\n').filter(Boolean).map(Number).sort();
  };
  return Object.assign(withShip(box), { ranIn });
}

function verified(files, config) {
  const box = parts(3, { 'src/part1.js': source(9), ...files }, config);
  box.arm('node --test', ['--allow-known-failures', '--must-pass', 'part 1']);
  box.write({ 'src/part1.js': source(1) });
  box.stop();
  return box;
}

test('from arming to commit, twenty test files run at most two and a half times', () => {
  const box = parts(FILES, { 'src/part7.js': source(0) });
  const ran = box.ranIn(() => {
    // Only a check of over two seconds is tried in part.
    box.arm('test -f ~/slept || { touch ~/slept; sleep 2; }; node --test');
    box.write({ '.realcheck/config.yaml': { verification: { command: box.state().check.command } } });
    for (const wrong of [1, 2]) {
      box.write({ 'src/part7.js': source(wrong) });
      expect(box.stop().blocked).toBe(true);
    }
    const stronger = testOf(7, "assert.equal(value(), 7);\n  assert.equal(typeof value(), 'number');");
    box.write({ 'src/part7.js': source(7), 'test/part7.test.js': stronger });
    expect(box.cli(['verify']).status).toBe(0);
    expect(box.stop().blocked).toBe(false);
    expect(box.ship([]).json.checked).toBe(true);
  });
  expect(ran.length).toBeLessThanOrEqual(2.5 * FILES);
});

test('ship reuses the pass, and its checkout runs the tests that reach the change', () => {
  const box = verified();
  const ran = box.ranIn(() => {
    const { stdout } = box.cli(['ship', '-m', 'Fix']);
    expect(stdout).toMatch(/verification .*reused.*only the 1 test file .*Committed/s);
  });
  expect(ran).toEqual([1]);
});

test('the checkout runs the whole check with ship.prepare', () => {
  const box = verified({}, { ship: { prepare: 'true' } });
  expect(box.ranIn(() => box.ship([]))).toEqual([0, 1, 2]);
});

test('the checkout runs the whole check when a git hook changed the commit', () => {
  const box = verified();
  box.gitHook('pre-commit', 'echo "exports.value = () => 5;" > src/part2.js; git add src/part2.js');
  expect(box.ship([]).json.reverted).toBe(true);
});

test('a run that ended no-new-failures ships, with a module test that has the known failure too', () => {
  const modules = {
    all: { paths: ['src/**'], tests: [{ command: 'node --test test/part1.test.js test/part2.test.js' }] },
  };
  const box = verified({ 'src/part2.js': source(9) }, { ship: { prepare: 'true', modules } });
  expect(box.state().state).toBe('no-new-failures');
  expect(box.ship([]).json).toMatchObject({ errors: [], checked: true });
});

test('ship tolerates no failure that is new since the run', () => {
  const box = verified({ 'src/part2.js': source(9) });
  box.write({ 'src/part1.js': source(8) });
  expect(box.ship([]).json.commit).toBe(null);
});

test('a runtime error that the stop saw fails the ship that reuses its pass', () => {
  const box = parts(3, { 'src/part1.js': source(9) });
  box.arm('node --test');
  box.write({ 'src/part1.js': `try { null.total; } catch (error) { console.error(error); }\n${source(1)}` });
  box.stop();
  const { stdout } = box.cli(['ship', '-m', 'Fix', '--dry-run']);
  expect(stdout).toMatch(/FAIL +verification .*reused/);
  expect(box.ranIn(() => expect(box.ship([]).json.errors[0]).toContain('Cannot read properties'))).toEqual([]);
});

test('approve and ship replay nothing that the stop has replayed', () => {
  const box = parts(3);
  box.arm('node --test');
  box.write({ 'src/part1.js': source(10), 'test/part1.test.js': testOf(1, 'assert.equal(value(), 10);') });
  box.stop();
  const ran = box.ranIn(() => {
    box.stop();
    expect(box.state().state).toBe('needs-review');
    expect(box.cli(['approve', '--session', 's1']).status).toBe(0);
    box.ship(['--dry-run']);
  });
  expect(ran).toEqual([]);
});

test('a test sees nothing of the watch for runtime errors', () => {
  const body = `assert.equal(process.env.NODE_OPTIONS, undefined);
  assert.doesNotMatch(process.execArgv.join(), /preload|realcheck/);
  let reads = 0;
  console.error('%s', { toString: () => String(++reads) });
  assert.equal(reads, 1);`;
  expect(parts(1, { 'test/part0.test.js': testOf(0, body) }).cli(['verify']).status).toBe(0);
});
