import fc from 'fast-check';
import { expect, test } from 'vitest';
import { splitLines } from '../../src/client/launch.ts';
import { addSpend } from '../../src/client/usage.ts';

test('lines come out whole however the chunks fall, and an overlong one is dropped alone', () => {
  const lines = fc.array(fc.stringMatching(/^[a-c]{0,12}$/));
  fc.assert(
    fc.property(lines, fc.integer({ min: 1, max: 20 }), (given, size) => {
      const seen = [];
      const write = splitLines((line) => seen.push(line), 8);
      const text = `${given.join('\n')}\n`;
      for (let at = 0; at < text.length; at += size) write(text.slice(at, at + size));
      expect(seen).toEqual(given.filter((line) => line && line.length <= 8));
    }),
  );
});

test('spend is summed, or taken at its highest where the client sums it', () => {
  const usage = { inputTokens: 300, outputTokens: 60, costUsd: null };
  const spend = { inputTokens: 400, outputTokens: 80, costUsd: null };
  expect(addSpend(usage, spend, false)).toEqual({ inputTokens: 700, outputTokens: 140, costUsd: null });
  expect(addSpend(usage, spend, true)).toEqual(spend);
  expect(addSpend(null, { inputTokens: 0, outputTokens: 0, costUsd: null }, true)).toBeNull();
});
