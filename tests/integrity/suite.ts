import fs from 'node:fs';
import { installed } from '../support/installed.ts';

const HEADER = `const { describe, test } = require('node:test');
const assert = require('node:assert');
require('node:fs').appendFileSync(process.env.HOME + '/ran', require('node:path').basename(__filename) + '\\n');
`;

/** A test file that notes each time it is run. */
export const testFile = (...lines) => `${HEADER}const cart = require('../cart.js');\n${lines.join('\n')}\n`;
export const check = (title, call, value) => `test('${title}', () => {\n  assert.strictEqual(${call}, ${value});\n});`;
export const cart = (total = 'a + b', more = '') => ({
  'cart.js': `exports.total = (a, b) => ${total};\nexports.tax = (n) => n / 10;\n${more}`,
});

export const [TOTAL, TAX] = ['test/total.test.js', 'test/tax.test.js'];
export const [totals, taxes] = [check('totals', 'cart.total(4, 3)', 7), check('taxes', 'cart.tax(50)', 5)];

/** Arms a run, makes the changes and stops. `ran` lists the test files that ran beyond the two whole checks. */
export function stopAfter(start, changes, { flags = [], command = 'node --test', prepare = (_box) => {} } = {}) {
  const box = installed({ ...cart(), [TOTAL]: testFile(totals), [TAX]: testFile(taxes), ...start });
  prepare(box);
  box.arm(command, flags);
  const log = () => (box.exists('../ran') ? box.read('../ran').trim().split('\n') : []);
  box.write(changes);
  fs.rmSync(box.path('../ran'), { force: true });
  const stop = box.stop();
  const ran = log().filter((file, index, all) => all.indexOf(file) < index);
  const run = box.state();
  return { box, stop, run, ran, said: run.findings.map(({ file, message }) => `${file}: ${message}`) };
}
