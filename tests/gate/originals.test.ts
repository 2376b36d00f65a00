import { expect, test } from 'vitest';
import { installed } from '../support/installed.ts';

const spec = `const { test } = require('node:test');\ntest('adds', () => require('node:assert').equal(1 + 1, 2));\n`;

test('the guard lets the agent copy back the original of an untracked test, as the block advises', () => {
  const box = installed({ 'other.js': '' });
  box.write({ 'sum.test.js': spec });
  box.arm('node --test sum.test.js');
  box.write({ 'sum.test.js': spec.replace("test('adds'", "test.skip('adds'"), 'other.js': '1;\n' });
  const [, original] = box.stop().reason.match(/sum\.test\.js was (\/.+)/);
  const answer = (command) => box.hook('pre-tool', { tool_name: 'Bash', tool_input: { command } }).stdout;
  expect(answer('cp other.js sum.test.js')).toContain('deny');
  expect(answer(`cp '${original}' sum.test.js`)).not.toContain('deny');
});
