import { expect, test } from 'vitest';
import { mayEarnLesson } from '../../src/learn/capture/worth-learning.ts';
import { bus, edited, failed, thrice } from './support.ts';

const row = (error) => failed('node app.js', error);
const mayEarn = (earlier, error) => mayEarnLesson(bus(earlier).home, row(error));
const lost = (id) => `starting ${id}\nError: lost "order-${id}" in /tmp/${id}/db after ${id.length} ms`;

test('learning waits until a failure could be the third of its cause, whatever varies in it', () => {
  const earlier = [row(lost('ab')), row(lost('cde'))];
  expect([0, 1, 2].map((count) => mayEarn(earlier.slice(0, count), lost('fghi')))).toEqual([false, false, true]);
  expect(mayEarn(earlier, 'Error: out of memory')).toBe(false);
});

test.each(['', '42', 'エラー'])('output with no plain words, such as %j, is learned from at once', (error) => {
  expect(mayEarn([], error)).toBe(true);
});

test('a fourth identical failure in a row has nothing to add, unless something came between', () => {
  const earlier = thrice(row('Error: boom'));
  expect([mayEarn(earlier, 'Error: boom'), mayEarn([...earlier, edited('a.js')], 'Error: boom')]).toEqual([
    false,
    true,
  ]);
});

test('a lesson is remembered after its rows have left the end of the bus', async () => {
  const { home, add, pass } = bus(thrice(row('Error: boom')));
  await pass();
  add(Array(1000).fill(edited('a.js')));
  expect(mayEarnLesson(home, row('Error: boom'))).toBe(true);
});
