import fc from 'fast-check';
import { expect, test } from 'vitest';
import { commandLine, parseCargoCommand } from '../../../src/runners/results/cargo/arguments.ts';
import { declaredModules } from '../../../src/runners/results/cargo/modules.ts';
import { announcedBinary, createCargoOutput } from '../../../src/runners/results/cargo/output.ts';

test('a command is put together again as it was, and only its filters are filters', () => {
  const options = fc.array(fc.constantFrom(['-p', 'test'], ['-pcore'], ['--features=a b'], ['--lib'], ['sums']));
  const harness = fc.array(fc.constantFrom(['--skip', 'x'], ['--nocapture'], ['sums']), { minLength: 1 });
  fc.assert(
    fc.property(options, harness, (before, after) => {
      const args = ['+nightly', 'test', ...before.flat(), '--', ...after.flat()];
      const command = parseCargoCommand(args);
      expect(commandLine(command)).toEqual(['cargo', ...args]);
      const filters = [...command.options, ...command.harness].filter(({ name }) => name === '');
      expect(filters.map(({ value }) => value)).toEqual(args.filter((word) => word === 'sums'));
    }),
  );
});

test.each(['nextest run test', 'build --profile test', '--config test check'])('cargo %s is not a test', (args) => {
  expect(parseCargoCommand(args.split(' '))).toBeNull();
});

test('modules are found past comments, strings and lifetimes', () => {
  const noise = fc
    .array(
      fc.constantFrom('// mod no; {\n', 'r#"mod no; " {"#;', "fn f<'a>(c: &'a u8) { '{'; }", '/* } */', 'mod b {}'),
    )
    .map((parts) => parts.join(' '));
  fc.assert(
    fc.property(noise, noise, (a, b) => {
      expect(declaredModules(`${a} mod outer { ${b} #[path = "x.rs"] pub mod one; } ${a} mod two;`)).toEqual([
        { within: ['outer'], name: 'one', file: 'x.rs' },
        { within: [], name: 'two', file: undefined },
      ]);
    }),
  );
});

test.each([
  ['     Running unittests src/lib.rs (target/debug/deps/a-0123456789abcdef)', 'target/debug/deps/a-0123456789abcdef'],
  ['     Running `wrap /t/deps/a-0123456789abcdef --exact`', '/t/deps/a-0123456789abcdef'],
  ['     Running `/my t/deps/a-0123456789abcdef`', '/my t/deps/a-0123456789abcdef'],
  ["     Running `/bin/wrap '/my t/deps/a-0123456789abcdef'`", '/my t/deps/a-0123456789abcdef'],
  ['     Running `/bin/rustc --crate-name a -C extra-filename=-0123456789abcdef -g`', undefined],
  ['     Running `/t/build/a-0123456789abcdef/build-script-build`', undefined],
  ['   Doc-tests a', ''],
])('reads %s', (line, binary) => {
  expect(announcedBinary(line)).toBe(binary);
});

const WORDS = { passed: 'ok', failed: 'FAILED', skipped: 'ignored, slow' };
const misleading = fc.constantFrom('test t0 ... ok', 'running 1 test', 'failures:', '    t0', '');
const tests = fc.array(
  fc.record({ outcome: fc.constantFrom(...Object.keys(WORDS)), prints: fc.array(fc.oneof(misleading, fc.string())) }),
);

function linesOf(all) {
  const named = all.map((own, at) => ({ ...own, name: `t${at}` }));
  const [passed, failed, skipped] = Object.keys(WORDS).map((kind) => named.filter(({ outcome }) => outcome === kind));
  const sections = failed.flatMap(({ name, prints }) => [`---- ${name} stdout ----`, ...prints]);
  return [
    `running ${all.length} tests`,
    ...named.map(({ name, outcome }) => `test ${name} ... ${WORDS[outcome]}`),
    ...(failed.length > 0 ? ['failures:', ...sections, 'failures:', ...failed.map(({ name }) => `    ${name}`)] : []),
    `test result: ok. ${passed.length} passed; ${failed.length} failed; ${skipped.length} ignored; 0 measured`,
  ];
}

function read(lines) {
  const output = createCargoOutput();
  for (const line of lines) output.readHarness(line);
  return output.suites[0];
}

test('each test gets its outcome, whatever a failing one prints', () => {
  fc.assert(
    fc.property(tests, (all) => {
      const { outcomes, isWhole } = read(linesOf(all));
      expect([...outcomes.values()]).toEqual(all.map(({ outcome }) => outcome));
      expect(isWhole).toBe(true);
    }),
  );
});

test('a suite that lacks the line of a test, or its totals, is not whole', () => {
  fc.assert(
    fc.property(tests, fc.nat(), (all, pick) => {
      const silent = linesOf(all.map((own) => ({ ...own, prints: [] })));
      const at = pick % (all.length + 1) || silent.length - 1;
      expect(read(silent.toSpliced(at, 1)).isWhole).toBe(false);
    }),
  );
});
