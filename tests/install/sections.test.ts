import fc from 'fast-check';
import { expect, test } from 'vitest';
import { markSection, setSections } from '../../src/install/edit/sections.ts';
import { UsageError } from '../../src/system/errors.ts';

const A = markSection('a', 'First\n\n```sh\ncode\n```');
const B = markSection('b', 'Second');
const wanted = new Map([
  ['a', A],
  ['b', B],
]);
const edit = (text, sections = wanted) => setSections({ name: 'CLAUDE.md', bom: '', text }, sections).text;
const [BEGIN, END] = ['<!-- realcheck:begin a -->', '<!-- realcheck:end a -->'];

const prose = fc.oneof(
  fc.constantFrom('', '', '# Title', '\t- item  ', `Say \`${BEGIN}\``, `    ${END}`, '```inline``` code', '$& $1'),
  fc.constantFrom(`\`\`\`md\n${BEGIN}\n\`\`\``, `~~~~\n~~~\n${END}\n~~~~`, `1. \`\`\`\n   ${BEGIN}\n   \`\`\``),
  fc.string({ unit: 'grapheme' }).map((text) => `a${text}`),
);
const joined = (line) =>
  fc
    .tuple(fc.array(fc.tuple(line, fc.constantFrom('\n', '\n', '\r\n', '\r')), { maxLength: 8 }), fc.option(line))
    .map(([lines, last]) => lines.flat().join('') + (last ?? ''));

test('installing twice equals installing once, and removing restores the bytes', () => {
  fc.assert(
    fc.property(joined(prose), (text) => {
      const once = edit(text);
      expect(once.startsWith(text)).toBe(true);
      expect(once.replace(/\r\n?/g, '\n')).toContain(`${A}\n\n${B}`);
      expect(edit(once)).toBe(once);
      expect(edit(once, new Map())).toBe(text);
    }),
    { numRuns: 1000 },
  );
});

test('any mix of markers and fences is refused with a line, or keeps all text outside the sections', () => {
  const line = fc.constantFrom(BEGIN, END, B, markSection('old', 'x'), '```', '~~~', '', 'x');
  fc.assert(
    fc.property(joined(line), (middle) => {
      let once = '';
      try {
        once = edit(`top\n${middle}\nbottom`);
      } catch (error) {
        expect(error).toBeInstanceOf(UsageError);
        expect(error.message).toMatch(/^CLAUDE\.md:\d+: /);
        return;
      }
      expect(once).toMatch(/^top\n(?:.*[\r\n])?bottom(?:\n|$)/s);
      expect(edit(once)).toBe(once);
    }),
    { numRuns: 1000 },
  );
});

test("two old sections become one, in the first one's place", () => {
  const old = markSection('a', 'Old');
  expect(edit(`one\n\n${old}\n\ntwo\n\n${old}\n\nthree\n`)).toBe(`one\n\n${A}\n\ntwo\n\nthree\n\n${B}\n`);
});

test('text added after the sections survives their removal', () => {
  expect(edit(`${edit('one\n')}\ntwo\n`, new Map())).toBe('one\n\ntwo\n');
});

test('a CRLF file gets CRLF sections', () => {
  expect(edit('one\r\n')).toBe(edit('one\n').replaceAll('\n', '\r\n'));
});

test.each([
  [`one\n${BEGIN}\nmine\n`, /:2: this realcheck:begin marker has no end marker\./],
  [`one\n\n${END}\n`, /:3: this realcheck:end marker has no begin/],
  [`${BEGIN}\nmine\n${A}`, /:1: .* no end marker before line 3/],
  ['one\n```\ncode\n', /:2: this code fence is never closed/],
])('%j is refused with its line', (text, message) => {
  expect(() => edit(text)).toThrow(message);
});

// A quadratic scan of any of these would outlast the test's timeout.
test.each([' ', '`', '<!-- ', '- ', '\n', '```\n```\n', `${B}\n`])('4 MB of %j is edited in linear time', (unit) => {
  const text = `x${unit.repeat(4_000_000 / unit.length)}`.replace(/^x(?=.*\n)/, 'x\n');
  expect(edit(`${text}\n`)).toContain(A);
});
