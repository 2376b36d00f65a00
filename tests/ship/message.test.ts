import fc from 'fast-check';
import { expect, it } from 'vitest';
import { cleanMessage, messageFromGoal } from '../../src/ship/commit/message.ts';
import { ADD, calcProject, EDITED } from './calc-project.ts';

const subjectOf = (goal) => messageFromGoal(goal).split('\n')[0];

it.each([
  ['Fix the importer', 'Fix the importer'],
  [`Make the importer accept dates. Then ${'go on '.repeat(20)}`, 'Make the importer accept dates'],
  [`${'word '.repeat(13)}internationalisation`, 'word '.repeat(13).trim()],
  [`${'x'.repeat(90)} and more`, 'x'.repeat(90)],
  [`${'日'.repeat(50)}、${'本'.repeat(50)}`, '日'.repeat(50)],
])('makes a subject of %j', (goal, subject) => {
  expect(subjectOf(goal)).toBe(subject);
});

it('never cuts a subject in a word, and keeps the whole goal', () => {
  fc.assert(
    fc.property(
      fc.array(fc.stringMatching(/^[a-zé\d]{1,20}$/), { minLength: 1, maxLength: 30, size: 'max' }),
      (words) => {
        const goal = words.join(' ');
        expect(`${goal} `.startsWith(`${subjectOf(goal)} `)).toBe(true);
        expect(subjectOf(goal).length).toBeLessThanOrEqual(72);
        expect(messageFromGoal(goal).endsWith(goal)).toBe(true);
      },
    ),
  );
});

it('leaves joined emoji and tabs in a message', () => {
  expect(cleanMessage('🧑‍💻 Tidy\n\n\tcode')).toBe('🧑‍💻 Tidy\n\n\tcode');
});

it('commits no terminal escape', () => {
  const box = calcProject();
  box.write({ [ADD]: EDITED });
  box.cli(['ship', '-m', 'Swap \x1b]0;title\x07\x1b[1mthem\x9b0m', ADD]);
  expect(box.subjects()[0]).toBe('Swap them');
});
