import { expect, test } from 'vitest';
import { addSpend } from '../../../src/headless/client/add-spend.ts';

test('spend is summed, or taken at its highest where the client sums it', () => {
  const usage = { inputTokens: 300, outputTokens: 60, costUsd: null };
  const spend = { inputTokens: 400, outputTokens: 80, costUsd: null };
  expect(addSpend(usage, spend, false)).toEqual({ inputTokens: 700, outputTokens: 140, costUsd: null });
  expect(addSpend(usage, spend, true)).toEqual(spend);
  expect(addSpend(null, { inputTokens: 0, outputTokens: 0, costUsd: null }, true)).toBeNull();
});
