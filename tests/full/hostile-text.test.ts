import fc from 'fast-check';
import { expect, test } from 'vitest';
import { stepsOf } from '../../src/learn/cluster/command.ts';
import { normalize } from '../../src/learn/cluster/normalize.ts';
import { causeOf } from '../../src/output/ranking/cause.ts';
import { sanitize } from '../../src/output/sanitize.ts';
import { findSecrets } from '../../src/secrets/scan.ts';
import { collect, PIECES, pieces } from '../output/support.ts';

test('no repeated text makes a pattern hang', () => {
  // At this size, quadratic work runs into the test's timeout.
  const read = (unit) => {
    const text = unit.repeat(600_000 / unit.length);
    expect(() => [sanitize(text, {}), collect(text), findSecrets(text, '.env', {})]).not.toThrow();
  };
  for (const piece of PIECES) read(piece);
  fc.assert(fc.property(pieces(4), read), {
    numRuns: Number(process.env.FUZZ_RUNS ?? 40),
    endOnFailure: true,
  });
});

test('reading commands and errors ends without throwing on hostile text', () => {
  const unit = fc.string({
    unit: fc.constantFrom(...`a1fA/\\.:-_='"$ \n|&;<>(`, 'id', 'expected ', 'error'),
    minLength: 1,
    maxLength: 6,
  });
  fc.assert(
    fc.property(unit, (text) => {
      // At this size, quadratic work runs into the test's timeout.
      const long = text.repeat(300_000 / text.length);
      for (const read of [stepsOf, normalize, causeOf]) expect(() => read(long)).not.toThrow();
    }),
    { numRuns: 60 },
  );
});
