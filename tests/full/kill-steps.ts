import { expect } from 'vitest';
import {
  ADD,
  addUsersWork,
  CALC,
  calcProject,
  EDITED,
  gitShim,
  killShip,
  QUICK_CHECK,
  WRONG,
} from '../ship/calc-project.ts';
import { until } from '../support/sandbox.ts';

const EXTRA = 'src/calc/extra.js';

export const FLOWS = {
  commit: { check: QUICK_CHECK, edit: EDITED, flags: [], atHead: EDITED },
  rollback: { check: QUICK_CHECK, edit: WRONG, flags: ['--rollback'], atHead: CALC },
  revert: { check: 'test -f scratch.txt', edit: EDITED, flags: ['--rollback'], atHead: CALC },
};

export function startFlow(name) {
  const { check, edit, flags } = FLOWS[name];
  const box = calcProject({ check });
  const readWork = addUsersWork(box);
  box.write({ [ADD]: edit, [EXTRA]: '// extra\n' });
  box.git('add', EXTRA);
  return { name, box, readWork, before: readWork(), args: [...flags, 'src'] };
}

/** The git calls that a flow makes when nothing interrupts it. */
export function gitCallsOf(name) {
  const { box, args } = startFlow(name);
  const shim = gitShim(box, ':');
  box.ship(args, { env: shim.env(0) });
  return shim.calls();
}

/** The same call again finishes the job, and nobody's work is gone. */
export function expectRecovery({ name, box, readWork, before, args }) {
  const { edit, atHead } = FLOWS[name];
  expect(readWork()).toEqual(before);
  const { json, status } = box.ship(args);
  expect(status).toEqual(name === 'commit' ? 0 : 1);
  expect(box.atHead(ADD)).toEqual(atHead);
  expect(box.read(ADD)).toEqual(atHead);
  expect(box.git('status', '--porcelain', 'src')).toBe('');
  expect(box.subjects().filter((subject) => subject === 'Change calc')).toHaveLength(name === 'rollback' ? 0 : 1);
  expect(box.cli(['restore', json.id]).status).toBe(0);
  expect(box.read(ADD)).toEqual(edit);
  expect(box.read(EXTRA)).toBe('// extra\n');
  expect(readWork()).toEqual(before);
}

export async function killAtGitCall(name, at) {
  const flow = startFlow(name);
  const { box, args } = flow;
  expect(box.ship(args, { env: gitShim(box, killShip(box)).env(at) }).signal).toBe('SIGKILL');
  // The index never holds the opposite of a commit or a revert.
  await until(() => box.git('diff', '--cached', '--', ADD) === '', 10_000);
  expectRecovery(flow);
}
