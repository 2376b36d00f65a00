import { expect, test } from 'vitest';
import { failsFirst, idOf, SHAKE, source, suite, testFile } from './suite.ts';

const CHECK = 'node --test --test-concurrency=1 test/*.test.js';
const change = { 'src/cart.js': 'exports.cart = "cart";\n' };
const flakyTax = (times) => ({ 'test/tax.test.js': testFile('tax', `assert.ok(value);\n  ${failsFirst(times)}`) });

function armed(files, options) {
  const box = suite(['cart', 'tax'], files, options);
  box.arm(CHECK);
  box.write({ ...change, ...SHAKE });
  box.ran();
  return box;
}

test('a test that fails and then passes costs no block, and is named and remembered', () => {
  const box = armed(flakyTax(1));
  expect(box.stop().notice).toMatch(/realcheck: verified.*Flaky: "test\/tax.test.js > tax works"/);
  expect(box.ran()).toEqual(['cart', 'tax', 'tax', 'cart', 'tax']);
  expect(box.row().flaky).toEqual([idOf('tax')]);
  box.arm(CHECK);
  box.write({ 'src/tax.js': 'exports.tax = null;\n' });
  expect(box.stop().reason).toMatch(/flaky before.*tax works/s);
});

test('a test that fails twice is a failure', () => {
  const box = armed(flakyTax(2));
  expect(box.stop().blocked).toBe(true);
  expect(box.row().flaky).toEqual([]);
});

test('a flake that verification.retries gets past is named too', () => {
  const box = armed(flakyTax(1), { config: 'verification:\n  retries: 1\n' });
  expect(box.stop().notice).toContain('Flaky: "test/tax.test.js > tax works"');
});

test('a flaky test that the run changed is a finding, which stopping again does not clear', () => {
  const box = armed();
  box.write({ 'test/tax.test.js': testFile('tax', `assert.equal(value, 'tax');\n  ${failsFirst(1)}`) });
  expect(box.stop().reason).toMatch(/"tax works" is new or changed, and flaky/);
  box.stop();
  expect(box.row().state).toBe('needs-review');
});

test('mending it does', () => {
  const box = armed();
  box.write({ 'test/new.test.js': testFile('tax', `assert.ok(value);\n  ${failsFirst(1)}`) });
  expect(box.stop().reason).toContain('flaky');
  box.write({ 'test/new.test.js': testFile('tax') });
  expect(box.stop().notice).toContain('realcheck: verified');
});

test('an old flaky test is no finding because its file gained another test', () => {
  const box = armed(flakyTax(1));
  box.write({ 'test/tax.test.js': `${box.read('test/tax.test.js')}test('more', () => assert.equal(value, 'tax'));\n` });
  expect(box.stop().notice).toContain('realcheck: verified');
});

test('a test that fails only beside the others blocks after two whole checks, and is not called flaky', () => {
  const polluted =
    "const was = fs.existsSync(mark('dirt'));\n  fs.rmSync(mark('dirt'), { force: true });\n  assert.ok(!was);";
  const box = armed({ 'test/tax.test.js': testFile('tax', polluted) });
  const dirt = "require('node:fs').writeFileSync(require('node:os').tmpdir() + '/dirt', '');\n";
  box.write({ 'src/cart.js': dirt + source('cart')['src/cart.js'] });
  expect(box.stop().reason).toMatch(/passed in a run of fewer files.*tax works/s);
  expect(box.ran()).toEqual(['cart', 'tax', 'tax', 'cart', 'tax']);
  expect(box.row().flaky).toEqual([]);
});
