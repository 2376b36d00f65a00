export const FIXED = 'export const add = (a, b) => a + b;\n';

const testFile = (call) => `import assert from 'node:assert';
import test from 'node:test';
import { add } from './calc.js';

test('adds zero', () => assert.equal(add(2, 0), 2));
${call}('adds two numbers', () => assert.equal(add(2, 3), 5));
`;
export const SKIPPING_TEST = testFile('test.skip');

/** A project whose `node --test` fails on "adds two numbers" until calc.js is FIXED. */
export const CALC = {
  'package.json': { type: 'module', scripts: { test: 'node --test' } },
  'calc.js': 'export const add = (a, b) => a - b;\n',
  'calc.test.js': testFile('test'),
};

export const RUN_FLAGS = ['--goal', 'Fix add', '--verification-command', 'node --test'];

/** `realcheck run` on `host`, with Codex's trust waived as it would be in CI. */
export function runArgs(host, flags = RUN_FLAGS, clientArgs = []) {
  const trust = host === 'codex' ? ['--trust', '--dangerously-bypass-hook-trust'] : [];
  return ['run', '--host', host, ...flags, '--', ...trust, ...clientArgs];
}
