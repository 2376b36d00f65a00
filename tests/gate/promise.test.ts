import fc from 'fast-check';
import { expect, test } from 'vitest';
import { givesPromise } from '../../src/gate/stop/promise.ts';

const tag = '<promise>ALL (.*) DONE</promise>';
const gives = (message) => givesPromise(message, 'ALL (.*) DONE');

test.each([
  [`Finished.\r\n  ${tag}  \r\n`, true],
  [`\`\`\`\ncode\n\`\`\`\n${tag}`, true],
  [`\`\`\`inline\`\`\` code\n${tag}`, true],
  [`I cannot give ${tag} yet.`, false],
  [`\`${tag}\``, false],
  [`> ${tag}`, false],
  [`    ${tag}`, false],
  [`~~~\n\`\`\`\n${tag}\n~~~`, false],
  [`\`\`\`\`md\n\`\`\`\n${tag}`, false],
  [`\`\`\`\n\`\`\`js\n${tag}`, false],
  ['<promise>ALL x DONE</promise>', false],
])('%j is a claim: %s', (message, expected) => expect(gives(message)).toBe(expected));

test('whatever prose surrounds it, the tag counts outside a fence and not inside one', () => {
  const prose = fc.array(fc.string().filter((line) => !/[`~]{3}/.test(line))).map((lines) => lines.join('\n'));
  fc.assert(
    fc.property(prose, prose, (before, after) => {
      expect(gives(`${before}\n${tag}\n${after}`)).toBe(true);
      expect(gives(`\`\`\`\n${before}\n${tag}\n${after}\n\`\`\``)).toBe(false);
    }),
  );
});
