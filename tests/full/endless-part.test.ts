import { expect, test } from 'vitest';
import { suite, testFile } from '../gate/suite.ts';

test('a partial run that hangs gives way to the whole check, long before the timeout', () => {
  const waitsForCart = testFile('tax', "while (!fs.readFileSync(mark('ran'), 'utf8').includes('cart'));");
  const box = suite(['cart', 'mail', 'tax', 'user'], { 'test/tax.test.js': waitsForCart });
  box.arm('sleep 2.1 && node --test --test-concurrency=1 test/*.test.js', ['--verification-timeout', '1h']);
  box.ran();
  box.write({ 'src/tax.js': 'exports.tax = "tax";\n' });
  expect(box.stop().notice).toContain('realcheck: verified');
  expect(box.ran()).toEqual(['tax', 'cart', 'mail', 'tax', 'user']);
});
