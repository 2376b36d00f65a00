import fc from 'fast-check';
import { expect, test } from 'vitest';
import { parseGoCommand } from '../../../src/runners/results/go/arguments.ts';
import { createEventReader } from '../../../src/runners/results/go/events.ts';
import { testsDeclaredIn } from '../../../src/runners/results/go/packages.ts';
import { createRenderer } from '../../../src/runners/results/go/render.ts';
import { createGoResults } from '../../../src/runners/results/go/results.ts';

const flags = fc.array(
  fc.constantFrom(['-v'], ['-race'], ['-run', './x'], ['--tags', 'a b'], ['-count=1'], ['-test.skip', '-v']),
);

test('packages are told from the flags around them', () => {
  const packages = fc.array(fc.constantFrom('./...', '.', 'a_test.go', 'test'), { minLength: 1 });
  fc.assert(
    fc.property(flags, packages, flags, (before, named, after) => {
      const command = parseGoCommand(['-C', 'test', 'test', ...before.flat(), ...named, ...after.flat(), '-args', 'x']);
      expect(command.packages).toEqual(named);
      expect(command.flags.map(({ words }) => words)).toEqual([...before, ...after]);
      expect(command.rest).toEqual(['-args', 'x']);
    }),
  );
});

test('the word after an unknown flag is no package', () => {
  expect(parseGoCommand(['test', '-golden', 'dir', 'more']).packages).toEqual([]);
});

test('another command is not a test', () => {
  expect(parseGoCommand(['vet', 'test'])).toBeNull();
});

test('a test inside a comment or a string is not declared', () => {
  const forms = ['@', '// @', '/*\n@\n*/', 'var s = `\n@\n`', 'var r, s = \'"\', "@"', "var r = '`'"];
  fc.assert(
    fc.property(fc.array(fc.constantFrom(...forms)), (chosen) => {
      const source = chosen.map((form, at) => form.replace('@', `func Testé${at}(t *testing.T) {}`)).join('\r\n');
      expect(testsDeclaredIn(source)).toEqual(chosen.flatMap((form, at) => (form === '@' ? `Testé${at}` : [])));
    }),
  );
});

const tests = fc.array(fc.record({ action: fc.constantFrom('pass', 'fail', 'skip'), prints: fc.string() }));

function linesOf(Package, all) {
  const verdict = all.some(({ action }) => action === 'fail') ? 'fail' : 'pass';
  const output = (Output, Test?) => ({ Action: 'output', Test, Output });
  const events = all.flatMap(({ action, prints }, at) => [
    { Action: 'run', Test: `Test${at}` },
    output(`> ${prints}\n`, `Test${at}`),
    output(`--- ${action.toUpperCase()}: Test${at} (0.00s)\n`, `Test${at}`),
    { Action: action, Test: `Test${at}` },
  ]);
  return [{ Action: 'start' }, ...events, output(`${verdict.toUpperCase()}\n`), { Action: verdict }].map((event) =>
    JSON.stringify({ ...event, Package }),
  );
}

function read(lines) {
  const seen = { outcomes: [], text: '' };
  const results = createGoResults(new Map(), ({ outcome }) => seen.outcomes.push(outcome));
  const render = createRenderer('plain', (text) => {
    seen.text += text;
  });
  for (const event of lines.map(createEventReader()).filter(Boolean)) {
    results.read(event);
    render(event);
  }
  return { ...seen, isClean: results.isClean() };
}

test('each test gets its outcome, whatever it prints', () => {
  fc.assert(
    fc.property(tests, (all) => {
      const { outcomes, isClean } = read(linesOf('a', all));
      expect(outcomes).toEqual(all.map(({ action }) => ({ pass: 'passed', fail: 'failed', skip: 'skipped' })[action]));
      expect(isClean).toBe(true);
    }),
  );
});

test('a stream that is cut short is never clean', () => {
  fc.assert(
    fc.property(tests, fc.nat(), (all, cut) => {
      const lines = linesOf('a', all);
      expect(read(lines.slice(0, 1 + (cut % (lines.length - 1)))).isClean).toBe(false);
    }),
  );
});

test('packages that run at once are printed one after another', () => {
  fc.assert(
    fc.property(tests, tests, fc.array(fc.boolean(), { minLength: 30 }), (one, other, turns) => {
      const [a, b] = [linesOf('a', one), linesOf('b', other)];
      const inOrder = read([...a, ...b]).text;
      const mixed = [a.shift(), ...turns.flatMap((isFirst) => (isFirst ? a : b).shift() ?? []), ...b, ...a];
      expect(read(mixed).text).toBe(inOrder);
    }),
  );
});
