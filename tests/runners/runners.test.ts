import { expect, test } from 'vitest';
import { anyRunner, RUNNERS } from '../../src/runners/runners.ts';

test('no two runners share a name', () => {
  expect(new Set(RUNNERS.map(({ name }) => name)).size).toBe(RUNNERS.length);
});

test.each(RUNNERS)('the summaries of $name have no capture group', ({ summaries = [] }) => {
  for (const { line } of summaries) expect(new RegExp(`${line.source}|`).exec('')).toHaveLength(1);
});

test.each(RUNNERS)('the commands of $name are plain words', ({ commands = [] }) => {
  for (const command of commands) expect(command).toMatch(/^[\w -]+$/);
});

test.each([
  ['jest --ci -t adds', true],
  ['vitest run -t adds', true],
  ['mocha --grep adds', true],
  ['addopts = -k "not slow"', true],
  ['node --test --test-skip-pattern=slow', true],
  // For mocha, -t is the timeout.
  ['mocha -t 5000', false],
])('%s leaves tests out: %s', (script, narrows) => {
  expect(anyRunner('narrowingFlags').test(script)).toBe(narrows);
});
