import { expect, test } from 'vitest';
import { installed } from '../support/installed.ts';
import { source, suite } from './suite.ts';

test('a block for one failed assertion is short, and names no secret that the output does not', () => {
  const box = suite(['cart', 'tax']);
  box.env.STRIPE_SECRET_KEY = 'opensesame';
  box.arm('node --test test/*.test.js');
  box.write(source('tax', 'wrong'));
  const { reason } = box.stop();
  expect(reason).toContain('FAIL test/tax.test.js:8 > tax works');
  expect(reason).not.toMatch(/cart works|node:internal|STRIPE/);
  expect(reason.length).toBeLessThan(1200);
});

test('with JUnit results, new failures come first and none is tolerated', () => {
  const results = (...failing) =>
    `<testsuite>${['old', 'tax', 'cart'].map((name) => `<testcase name="${name}">${failing.includes(name) ? `<failure message="bad ${name}"/>` : ''}</testcase>`).join('')}</testsuite>`;
  const files = { '.gitignore': 'target\n', 'pom.xml': '', 'given.txt': results('old') };
  const box = installed(files);
  const command =
    'mkdir -p target/surefire-reports; cp given.txt target/surefire-reports/TEST-a.xml; ! grep -q bad given.txt';
  box.arm(command, ['--allow-known-failures']);
  box.write({ 'given.txt': results('old', 'tax') });
  const { reason } = box.stop();
  expect(reason).toMatch(/FAIL tax\nbad tax\nFAIL old/);
  box.write({ 'given.txt': `${results('old')}\n` });
  const second = box.stop().reason;
  expect(second).toContain('FAIL old');
  expect(second).toContain('cannot be tolerated');
});
