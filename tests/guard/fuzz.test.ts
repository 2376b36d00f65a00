import fc from 'fast-check';
import picomatch from 'picomatch';
import { expect, test } from 'vitest';
import { hiddenFailure } from '../../src/guard/hidden-failure.ts';
import { reachedCommands } from '../../src/shell/reached-commands.ts';
import { programsOf } from '../../src/shell/required-programs.ts';
import { matchesWildcard } from '../../src/shell/wildcard.ts';
import { guardedProject } from './project.ts';

const { box, judge, ruleOf } = guardedProject({ '.realcheck/runs/s.md': '' });
const quoted = (text) => `'${text.replaceAll("'", "'\\''")}'`;

/** A pattern that backtracks runs into the test's timeout. */
function inspect(command) {
  hiddenFailure(command, box.dir);
  programsOf(command);
  reachedCommands(command, box.dir);
  return judge(command, 'agent');
}

const PROGRAMS =
  'rm cp mv find xargs git sed sh eval env npm make node python psql docker ssh curl printf grep cd tar kubectl rsync constructor some-tool spark-sql';
const PIECES = [
  ...PROGRAMS.split(' '),
  ...'-rf -c -e -i -- -exec -name run src dist * ** .. / ~ {} {a,b} ; && || | & ( ) $( ` " \' \\ > < << $x ${ ${x%% } [[ ]] [ ] = if then fi for do done f() __proto__'.split(
    ' ',
  ),
  '\n',
  '\0',
];
const piece = fc.oneof(
  { weight: 9, arbitrary: fc.constantFrom(...PIECES) },
  { weight: 1, arbitrary: fc.string({ unit: 'binary' }) },
);

test('any text gets a verdict', () => {
  const command = fc.tuple(fc.array(piece, { maxLength: 12 }), fc.constantFrom(' ', ' ', ''));
  fc.assert(
    fc.property(command, ([pieces, gap]) => typeof inspect(pieces.join(gap)).allowed === 'boolean'),
    { numRuns: 1500 },
  );
});

test('a piece repeated to 64 KB is judged, whichever program reads it', () => {
  const starts = [...PROGRAMS.split(' '), 'node -e', 'psql -c', 'sh -c', 'sed -i', 'find -name', 'ls | grep'];
  const hostile = fc.tuple(fc.constantFrom(...starts), fc.array(piece, { minLength: 1, maxLength: 3 }), fc.boolean());
  fc.assert(
    fc.property(hostile, ([start, pieces, asOneWord]) => {
      const unit = pieces.join(asOneWord ? '' : ' ').padEnd(1) + (asOneWord ? '' : ' ');
      const body = unit.repeat(65_536 / unit.length);
      expect(inspect(`${start} ${asOneWord ? quoted(body) : body}`)).toHaveProperty('allowed');
    }),
    { numRuns: 25, endOnFailure: true },
  );
});

test('no stack of wrappers hides a destructive command, and quoting it as text makes it harmless', () => {
  const wrapper = fc.constantFrom(
    (inner) => `sh -c ${quoted(inner)}`,
    (inner) => `eval ${quoted(inner)}`,
    (inner) => `echo ${quoted(inner)} | bash`,
    (inner) => `sudo env A=1 timeout 5 bash -ec ${quoted(inner)}`,
    (inner) => `( ${inner} )`,
    (inner) => `x=$( ${inner} )`,
    (inner) => `true && { ${inner}; }`,
    (inner) => `if true; then ${inner}; fi`,
  );
  const harmful = fc.constantFrom('git reset --hard', 'rm -rf ~', 'npm publish');
  fc.assert(
    fc.property(harmful, fc.array(wrapper, { maxLength: 4 }), (core, wrappers) => {
      const command = wrappers.reduce((inner, wrap) => wrap(inner), core);
      expect(ruleOf(command)).toBe(ruleOf(core));
      expect(ruleOf(`echo ${quoted(command)}`)).toBe('allowed');
    }),
  );
});

test('wildcards match as picomatch matches them', () => {
  const text = (...units) => fc.string({ unit: fc.constantFrom(...units), minLength: 1, maxLength: 6 });
  fc.assert(
    fc.property(text('a', 'b', '*', '?', '[a-b]', '[^a]'), text('a', 'b', 'c'), (pattern, name) => {
      expect(matchesWildcard(pattern, name)).toBe(picomatch.isMatch(name, pattern));
    }),
    { numRuns: 500 },
  );
});

test.each([
  ['size', 'x'.repeat(3 << 20)],
  ['nested substitutions', `${'echo $('.repeat(100)}ls${')'.repeat(100)}`],
  ['open substitutions', '$('.repeat(30_000)],
  ['here-documents', '<<a '.repeat(100_000)],
  ['nested wrappers', `${'env '.repeat(10_000)}ls`],
  ['a doubling variable', `a=x; ${'a=$a$a; '.repeat(60)}`],
  ['nested loops', `${'for a in 1 2 3 4 5 6 7 8 9; do '.repeat(12)}:${'; done'.repeat(12)}`],
  ['doubling functions', `${Array.from({ length: 40 }, (_, n) => `f${n}() { f${n + 1}; f${n + 1}; }; `).join('')}f0`],
])('past the limit on %s it refuses', (_, command) => {
  expect(inspect(command).rule).toBe('too-large');
});

test('large ordinary commands are within the limits', () => {
  expect(inspect(`cat > src/big.ts <<'EOF'\n${'const a = `$(b)`;\n'.repeat(50_000)}EOF`).allowed).toBe(true);
  expect(inspect('echo a b c > out/log && ls;\n'.repeat(2400)).allowed).toBe(true);
});

test('a syntax error is refused with its position, also in a nested script', () => {
  expect(judge('npm test\necho "open').reason).toContain('line 2, column 6');
  expect(ruleOf(`sh -c 'echo )'`)).toBe('unparsable');
  expect(ruleOf('\uFEFFif true; then\r\n\tls\r\nfi\r\n')).toBe('allowed');
});
