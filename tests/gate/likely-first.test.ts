import { expect, test } from 'vitest';
import { source, suite, testFile } from './suite.ts';

const CHECK = 'node --test test/*.test.js';
const NAMES = ['cart', 'mail', 'tax', 'user'];

function slowRun(files = {}, flags = []) {
  const box = suite(NAMES, files);
  box.arm(CHECK, flags);
  box.slowDown();
  box.ran();
  return box;
}

test('a red stop runs only the test nearest the change, and only the whole check passes', () => {
  const box = slowRun();
  box.write(source('tax', 'wrong'));
  expect(box.stop().reason).toContain('tax works');
  expect(box.ran()).toEqual(['tax', 'tax']);
  box.write(source('tax', 'still wrong'));
  expect(box.stop().blocked).toBe(true);
  expect(box.ran()).toEqual(['tax']);
  box.write({ 'src/tax.js': "exports.tax = 't' + 'ax';\n" });
  expect(box.stop().notice).toContain('realcheck: verified');
  expect(box.ran()).toEqual(expect.arrayContaining(NAMES));
});

test('what failed at the baseline is tried first, whatever changed', () => {
  const box = slowRun(source('user', 'broken'));
  box.write({ 'notes.txt': 'Thinking.\n' });
  expect(box.stop().blocked).toBe(true);
  expect(box.ran()).toEqual(['user']);
});

test('a known failure is not', () => {
  const box = slowRun(source('user', 'broken'), ['--allow-known-failures']);
  box.write(source('mail', 'wrong'));
  expect(box.stop().blocked).toBe(true);
  expect(box.ran()).toEqual(['mail', 'mail']);
});

test('a failure that the likely tests miss still blocks', () => {
  const hidden = testFile('cart', "assert.match(fs.readFileSync('src/t' + 'ax.js', 'utf8'), /'tax'/);");
  const box = slowRun({ 'test/cart.test.js': hidden });
  box.write({ 'src/tax.js': 'exports.tax = "tax";\n' });
  expect(box.stop().reason).toContain('cart works');
});

test('a test that fails only alone is overruled by the next stop', () => {
  const needsCart = testFile('tax', "assert.match(fs.readFileSync(mark('ran'), 'utf8'), /cart/);");
  const box = suite(NAMES, { 'test/tax.test.js': needsCart });
  box.arm('node --test --test-concurrency=1 test/*.test.js');
  box.slowDown();
  box.ran();
  box.write({ 'src/tax.js': 'exports.tax = "tax";\n' });
  expect(box.stop().reason).toContain('stop again with no change');
  expect(box.stop().notice).toContain('realcheck: verified');
});

test('a run does not expire on a partial check', () => {
  const box = slowRun({}, ['--max-iterations', '1']);
  box.write(source('tax', 'wrong'));
  box.stop();
  box.write(source('tax', 'worse'));
  box.stop();
  expect(box.row()).toMatchObject({ state: 'expired', lastCheck: { partial: false } });
});

test('behind one index, the changed function picks the test', () => {
  const index = (tax) =>
    NAMES.map((name) => `function ${name}() {\n  return ${name === 'tax' ? tax : 1};\n}\n`).join('') +
    `module.exports = { ${NAMES} };\n`;
  const tests = NAMES.map((name, at) => ({
    [`test/${name}.test.js`]: null,
    [`test/part${at}.test.js`]: testFile(name, 'assert.equal(value(), 1);', '../index.js'),
  }));
  const box = slowRun(Object.assign({ 'index.js': index(1) }, ...tests));
  box.write({ 'index.js': index(2) });
  expect(box.stop().blocked).toBe(true);
  expect(box.ran()).toEqual(['tax', 'tax']);
});
