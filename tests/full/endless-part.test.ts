import { expect, test } from 'vitest';
import { suite, testFile } from '../gate/suite.ts';

test('a check that timed out gets no second try', () => {
  const box = suite(['tax']);
  box.arm('node --test test/*.test.js || { sleep 600; false; }', ['--verification-timeout', '10s']);
  box.ran();
  box.write({ 'src/tax.js': 'exports.tax = "wrong";\n' });
  expect(box.stop().reason).toContain('timed out');
  expect(box.ran()).toEqual(['tax']);
});

test('a partial run that hangs gives way to the whole check, long before the timeout', () => {
  const waitsForCart = testFile('tax', "while (!fs.readFileSync(mark('ran'), 'utf8').includes('cart'));");
  const box = suite(['cart', 'mail', 'tax', 'user'], { 'test/tax.test.js': waitsForCart });
  box.arm('sleep 2.1 && node --test --test-concurrency=1 test/*.test.js', ['--verification-timeout', '1h']);
  box.ran();
  box.write({ 'src/tax.js': 'exports.tax = "tax";\n' });
  expect(box.stop().notice).toContain('realcheck: verified');
  expect(box.ran()).toEqual(['tax', 'cart', 'mail', 'tax', 'user']);
});
