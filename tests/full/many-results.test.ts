import fs from 'node:fs';
import { expect, test } from 'vitest';
import { installed, preload } from '../support/installed.ts';

const LIMIT_MIB = 150;

const NAMES = `const fs = require('node:fs');
const isBroken = fs.readFileSync('cart.js', 'utf8').includes('broken');
const names = (count) => Array.from({ length: count }, (_, n) => 'computes the total of a basket with ' + n + ' items');`;

const nodeTests = (part) => `${NAMES}
require('node:test').describe('cart ${part}', () => {
  for (const name of names(5000)) require('node:test').it(name, () => require('node:assert').ok(${part} || !isBroken || !/ 7 /.test(name)));
});`;

const JUNIT = `${NAMES}
const cases = names(100000).map((name, n) =>
  '<testcase classname="com.shop.Cart' + (n % 500) + 'Test" name="' + name + '" time="0.001">' +
  (isBroken && n === 7 ? '<failure message="wrong total"/>' : '') + '</testcase>\\n');
fs.mkdirSync('out', { recursive: true });
fs.writeFileSync('out/report.xml', '<testsuite>' + cases.join('') + '</testsuite>');
process.exitCode = Number(isBroken);`;

const PEAK = `if (/^(?:setup-autonomous|hook)$/.test(process.argv[2])) process.on('exit', () =>
  require('fs').appendFileSync(process.env.HOME + '/peaks', Math.round(process.resourceUsage().maxRSS / 1024) + '\\n'));`;

const parts = Object.fromEntries(Array.from({ length: 20 }, (_, n) => [`test/${n}.test.js`, nodeTests(n)]));

test.each([
  ['node:test', 'node --test', parts, undefined],
  ['JUnit XML', 'node report.js', { 'report.js': JUNIT }, 'verification:\n  report: out/*.xml\n'],
])('100,000 results of %s fit in memory', { timeout: 900_000 }, (_, command, files, config) => {
  const box = installed({ ...files, '.gitignore': 'out\n', 'cart.js': '// broken\n' }, { config });
  preload(box, PEAK);
  const timeout = 600_000;
  box.arm(command, [], { env: { NODE_OPTIONS: `--require "${box.path('../preload.cjs')}"` }, timeout });
  box.write({ 'cart.js': '// still broken\n' });
  expect(box.stop({}, { timeout }).reason).toContain('with 7 items');
  box.write({ 'cart.js': '// mended\n' });
  expect(box.stop({}, { timeout }).notice).toMatch(/verified.*100000 passed/);
  const peaks = fs.readFileSync(box.path('../peaks'), 'utf8').trim().split('\n').map(Number);
  expect(peaks).toHaveLength(3);
  expect(Math.max(...peaks)).toBeLessThan(LIMIT_MIB);
});
