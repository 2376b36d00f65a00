import fc from 'fast-check';
import { expect, test } from 'vitest';
import { backOff } from '../../../src/headless/loop/recovery.ts';

test('waits double up to a ceiling, follow a stated reset, and never exceed what is left', () => {
  expect(backOff(1, 0, 1e9)).toBe(2000);
  expect(backOff(2, 0, 1e9)).toBe(4000);
  expect(backOff(3, 0, 1e9)).toBe(8000);
  expect(backOff(2000, 0, 1e9)).toBe(900_000);
  expect(backOff(1, 60_000, 1e9)).toBe(62_000);
  expect(backOff(1, 60_000, 59_000)).toBe(null);
  expect(backOff(1, 0, 0)).toBe(null);
  fc.assert(
    fc.property(fc.integer({ min: 1 }), fc.integer(), fc.integer(), (failures, reset, left) => {
      const wait = backOff(failures, reset, left);
      return wait === null || (wait > 0 && wait <= left);
    }),
  );
});
