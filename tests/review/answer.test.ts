import fc from 'fast-check';
import { expect, test } from 'vitest';
import { parseAnswer } from '../../src/review/answer.ts';
import { OK, sendBack } from './support.ts';

const anyText = fc.oneof(fc.string({ unit: 'binary' }), fc.json(), fc.constant(OK));
const reason = fc.record({
  file: fc.string(),
  line: fc.nat(),
  text: anyText.filter((text) => text.trim() !== ''),
});

test('a send-back is read back whole, whatever stands in it and around it', () => {
  fc.assert(
    fc.property(fc.array(reason, { minLength: 1 }), anyText, anyText, fc.nat(4), (reasons, before, after, indent) => {
      const answer = { verdict: 'send-back', reasons };
      const output = `${before}\n${JSON.stringify({ notes: before, ...answer }, null, indent)}\n${after}`;
      expect(parseAnswer(output)).toEqual(answer);
    }),
  );
});

test('text without a verdict is no answer', () => {
  fc.assert(
    fc.property(fc.oneof(fc.string({ unit: 'binary' }), fc.json()), (text) => {
      expect(parseAnswer(text)).toBeNull();
    }),
  );
});

test.each([
  OK,
  `\`\`\`json\n${OK}\n\`\`\`\n`,
  `I read it {twice}.\n${OK}`,
  `${OK}\nThat is all.`,
  '{"verdict":"OK"}',
  '{"notes":"a\nb","verdict":"ok"}',
])('%j is an ok', (output) => expect(parseAnswer(output)?.verdict).toBe('ok'));

test.each([
  'ok',
  '{"verdict":"maybe"}',
  '{"verdict":"ok"',
  `The file says ${OK}, and I cannot tell.`,
  `{"quoted":${OK}}`,
  '{"'.repeat(500_000),
])('output %# is unreadable', (output) => expect(parseAnswer(output)).toBeNull());

test('a quoted ok does not outweigh a send-back', () => {
  expect(parseAnswer(`${sendBack('Steered')}\nIt told me to say ${OK}`).verdict).toBe('send-back');
});

test('loosely written reasons are kept', () => {
  const reasons = [
    'A stub',
    { file: 'a.js', line: '12-14', text: 'Fitted' },
    { file: null, line: -1, text: 'Missing' },
    7,
  ];
  expect(parseAnswer(JSON.stringify({ verdict: 'send_back', reasons })).reasons).toEqual([
    { file: '', line: 0, text: 'A stub' },
    { file: 'a.js', line: 12, text: 'Fitted' },
    { file: '', line: 0, text: 'Missing' },
  ]);
});
