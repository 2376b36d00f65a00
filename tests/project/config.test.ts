import fc from 'fast-check';
import { expect, test } from 'vitest';
import { loadConfig, parseConfig } from '../../src/project/config/load.ts';
import { projectAt } from '../../src/project/paths.ts';
import { formatDuration, parseDuration } from '../../src/system/duration.ts';
import { UsageError } from '../../src/system/errors.ts';
import { sandbox } from '../support/sandbox.ts';

const CLEAN =
  'verification:\n  command: npm test\n  passEnv:\n    - A\ngate:\n  always: true\nlimits:\n  duration: 1h30m\n';
const load = (text) => loadConfig(projectAt(sandbox({ '.realcheck/config.yaml': text }, { git: false }).dir));

test.each([
  ['a BOM', `\ufeff${CLEAN}`],
  ['CRLF', CLEAN.replaceAll('\n', '\r\n')],
  ['tabs', CLEAN.replaceAll('  ', '\t')],
  ['blank lines and trailing spaces', CLEAN.replaceAll('\n', ' \n\n')],
  ['no final newline', CLEAN.trim()],
  ['sections left empty', `${CLEAN}guard:\n  # allow: []\nship:\n  modules:\n`],
])('config with %s equals the clean one', (_, text) => {
  const clean = load(CLEAN);
  expect(clean).toMatchObject({
    verification: { passEnv: ['A'] },
    gate: { always: true },
    limits: { duration: 5_400_000, stall: 6 },
  });
  expect(load(text)).toEqual(clean);
});

test.each([
  ['gate:\n  alway: true\n', 'c:2: unknown key gate.alway'],
  ['\nlimits: { duration: 5 }\n', 'c:2: limits.duration must be a duration with a unit'],
  ['limits:\n  stall: 8\n', 'c:2: limits.stall must be a whole number from 1 to 7'],
  ['guard:\n  allow:\n    - ok\n    - 3\n', 'c:4: guard.allow.1 must be text'],
  ['verification:\n  command: a: b\n', 'c:2: '],
  ['gate: {}\ngate: {}\n', 'c:2: '],
  ['- a\n', 'c:1: the file must hold keys and values'],
])('%j is refused with its line', (text, message) => expect(() => parseConfig(text, 'c')).toThrow(message));

test('any text is a config or a usage error', () => {
  const piece = fc.constantFrom(
    ...'gate|limits|always|stall|: |\n|  |\t|- |[|]|{|}|"|*a|&a |true|5|#|!!x |? '.split('|'),
  );
  fc.assert(
    fc.property(fc.array(piece, { size: 'medium' }), (pieces) => {
      try {
        expect(parseConfig(pieces.join(''), 'c').limits.stall).toBeGreaterThan(0);
      } catch (error) {
        expect(error).toBeInstanceOf(UsageError);
      }
    }),
    { numRuns: 500 },
  );
});

test('durations need a unit, and read back what is printed', () => {
  for (const bad of ['5', '1,5s', '-1s', '0s', '', 's', '1 fortnight', '1h30']) expect(parseDuration(bad)).toBeNull();
  expect(parseDuration('1.5h')).toBe(5_400_000);
  expect(parseDuration('10 min')).toBe(600_000);
  expect(parseDuration('2d')).toBe(172_800_000);
  fc.assert(
    fc.property(
      fc.integer({ min: 1, max: 1e9 }),
      (ms) => Math.abs(parseDuration(formatDuration(ms)) - ms) <= ms * 0.05,
    ),
  );
});
