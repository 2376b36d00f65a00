import fs from 'node:fs';
import { expect, test } from 'vitest';
import { dropLesson } from '../../src/learn/lessons/drop.ts';
import { loadMemory } from '../../src/learn/lessons/memory.ts';
import { bus, failed, thrice } from './support.ts';

const WARNING = 'cart.py:1:0: C0114: Missing module docstring';
const ERROR = "cart.py:9:4: E1101: Instance of 'Cart' has no 'totl' member";
const lint = failed('make lint', `${WARNING}\n${ERROR}`);

/** The first release quoted the warning of this output, and made the id from it. */
const STORED = {
  id: '7e3s4l3cq016',
  kind: 'failure',
  nature: 'check',
  tool: 'Bash',
  isShell: true,
  command: 'make lint',
  error: WARNING,
  evidence: '',
  by: '',
  attempts: [293986277],
  count: 3,
  streak: 3,
  sessions: ['s1'],
  ripe: true,
  gone: false,
  remedy: null,
  module: null,
  recurrences: 0,
  fresh: true,
  reminded: [],
};

async function afterUpgrade(rows) {
  const loop = bus(rows);
  const at = Date.now() - 600_000;
  const lessons = [{ ...STORED, firstAt: at, lastAt: at, changedAt: at }];
  const memory = { version: 1, lessons, cursor: null, recent: [], followUps: [] };
  fs.writeFileSync(`${loop.home}/lessons.json`, JSON.stringify(memory));
  await loop.pass();
  return loop;
}

test('this failure has another id today', async () => {
  const { lessons } = await bus(thrice(lint)).pass();
  expect(lessons[0].id).not.toBe(STORED.id);
});

test('a stored lesson still counts its failure', async () => {
  const { home } = await afterUpgrade(thrice(lint));
  expect(loadMemory(home).lessons).toMatchObject([{ id: STORED.id, count: 4, error: ERROR }]);
});

test.each([
  ['another error', failed('make lint', ERROR.replace('totl', 'size'))],
  ['another command', { ...lint, argsPreview: 'make docs' }],
])('a stored lesson does not count %s', async (_, row) => {
  const { home } = await afterUpgrade(thrice(row));
  expect(loadMemory(home).lessons).toHaveLength(2);
});

test('a dropped lesson stays dropped under its new id', async () => {
  const { project, home, pass } = await afterUpgrade(thrice(lint));
  await dropLesson(project, home, STORED.id);
  expect((await pass()).lessons).toEqual([]);
});
