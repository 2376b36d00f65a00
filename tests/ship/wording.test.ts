import { expect, test } from 'vitest';
import { describeScore } from '../../src/ship/wording.ts';

test.each([
  [100, 'auto-commit', [], 'Confidence 100: auto-commit'],
  [100, 'abort', [], 'A stage failed: abort'],
  [40, 'abort', ['the score is under 70'], 'Confidence 40: abort'],
  [100, 'approval-required', ['a test was deleted'], 'Confidence 100, but held for a person: approval-required'],
])('a score of %i is given as the reason for %s only where it is one', (confidence, decision, holds, line) => {
  expect(describeScore({ confidence, decision, holds, factors: [], modules: [] })).toEqual([line]);
});
