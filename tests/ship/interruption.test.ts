import { describe, expect, it } from 'vitest';
import { until } from '../support/sandbox.ts';
import { ADD, addUsersWork, calcProject, EDITED, killShip, QUICK_CHECK } from './calc-project.ts';

const EXTRA = 'src/calc/extra.js';
const staged = (box) => box.git('diff', '--cached', '--name-only', '--', 'src');

function editedProject(options) {
  const box = calcProject(options);
  box.write({ [ADD]: EDITED, [EXTRA]: 'exports.extra = 1;\n' });
  return box;
}

describe('a killed ship stages nothing', () => {
  it.each(['pre-commit', 'commit-msg', 'post-commit'])('from the %s hook', (hook) => {
    const box = editedProject();
    const readWork = addUsersWork(box);
    const { index } = readWork();
    box.gitHook(hook, killShip(box));
    expect(box.ship(['src']).signal).toBe('SIGKILL');
    expect(staged(box)).toBe('');
    expect(readWork().index).toBe(index);
  });

  it.each(['Change', 'Revert'])('just as the branch moves to "%s…"', async (subject) => {
    const box = editedProject({ check: `test -f ${EXTRA} || ! grep -q 'b + a' ${ADD}` });
    const isDue = `[ "$1" = committed ] && git log -1 --format=%s | grep -q ^${subject}`;
    box.gitHook('reference-transaction', `${isDue} || exit 0; ${killShip(box)}`);
    expect(box.ship([ADD]).signal).toBe('SIGKILL');
    await until(() => staged(box) === '', 10_000);
    expect(box.subjects()[0]).toContain(subject);
  });
});

describe('the hooks, when post-commit is run apart', () => {
  it('see their own path and settings', () => {
    const box = editedProject();
    const record = '#!/bin/sh\necho "$(basename "$(dirname "$0")") $(git config core.hooksPath) $#" >> "$HOME/seen"\n';
    box.write({ '../my hooks/commit-msg': record, '../my hooks/post-commit': record });
    box.git('config', 'core.hooksPath', '../my hooks');
    expect(box.ship().status).toBe(0);
    expect(box.read('../seen')).toBe('my hooks ../my hooks 1\nmy hooks ../my hooks 0\n');
  });

  it('can amend the commit', () => {
    const box = editedProject();
    box.gitHook('post-commit', `rm "$0"; echo // >> ${ADD}; git commit -q --amend --no-edit ${ADD}`);
    expect(box.ship().json.commit).toBe(box.head());
    expect(box.status()).toBe('');
  });

  it('leave nothing staged by a commit that is withdrawn', () => {
    const box = editedProject();
    box.gitHook('pre-commit', 'git add -A');
    box.gitHook('post-commit', ':');
    expect(box.ship([ADD]).json.commit).toBeNull();
    expect(staged(box)).toBe('');
  });
});

it('status and doctor tell of an unchecked commit in any worktree, until it is finished', () => {
  const box = editedProject({ check: `sh "$HOME/check.sh" && ${QUICK_CHECK}` });
  box.git('worktree', 'add', '-q', '../other', '-b', 'other');
  box.write({ '../check.sh': `test -f .git/realcheck-ship.lock && exit\n${killShip(box)}\n` });
  box.ship(['src']);
  box.write({ '../check.sh': '' });
  const elsewhere = { cwd: '../other' };
  const [{ id, commit }] = box.cli(['status', '--json'], elsewhere).json.shipsToFinish;
  expect(commit).toBe(box.head());
  expect(box.cli(['status']).stdout).toContain(`realcheck ship --finish ${id}`);
  expect(box.cli(['doctor']).stdout).toContain(`${commit.slice(0, 7)} is unchecked`);
  expect(box.cli(['ship', '--finish', '00000000']).status).toBe(2);
  expect(box.cli(['ship', '--finish', id], elsewhere).status).toBe(0);
  expect(box.cli(['status', '--json']).json.shipsToFinish).toEqual([]);
});
