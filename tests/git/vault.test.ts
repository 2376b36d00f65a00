import fs from 'node:fs';
import { expect, test } from 'vitest';
import { loadSnapshot, originalCopy, readOriginal, takeSnapshot } from '../../src/git/snapshot.ts';
import { readTree } from '../../src/git/tree.ts';
import { projectAt } from '../../src/project/paths.ts';
import { filesHolding } from '../install/support.ts';
import { CHECK, countedCheck, installed } from '../support/installed.ts';
import { sandbox } from '../support/sandbox.ts';

const take = (root, id) => takeSnapshot(projectAt(root), id, readTree(root));

test("a snapshot's copies are private plain files in the git folder", () => {
  const box = sandbox();
  box.write({ 'diary.txt': 'dear diary' });
  take(box.dir, 'first');
  box.write({ 'diary.txt': null });
  expect(String(readOriginal(loadSnapshot(projectAt(box.dir), 'first'), 'diary.txt'))).toBe('dear diary');
  expect(filesHolding(box, 'dear diary')).toEqual([]);
  expect(box.git('fsck', '--unreachable', '--no-progress')).toBe('');
  expect(fs.statSync(box.path('.git/realcheck')).mode & 0o077).toBe(0);
});

test('a linked worktree has a vault of its own, which goes with it', () => {
  const box = sandbox();
  box.git('worktree', 'add', '-q', '../linked');
  box.write({ '../linked/diary.txt': 'dear diary' });
  const copy = originalCopy(take(box.path('../linked'), 'first'), 'diary.txt');
  expect(copy).toContain('/.git/worktrees/linked/realcheck/');
  box.git('worktree', 'remove', '--force', '../linked');
  expect(fs.existsSync(copy)).toBe(false);
});

test('a snapshot that is taken again drops the copies that it no longer needs', () => {
  const box = sandbox();
  for (const page of ['one', 'two', 'three']) {
    box.write({ 'diary.txt': page });
    take(box.dir, 'turn');
  }
  expect(fs.readdirSync(box.path('.git/realcheck/snapshots/turn'))).toHaveLength(1);
});

test('the copies of a deleted snapshot go when the next is taken', () => {
  const box = sandbox();
  box.write({ 'diary.txt': 'dear diary' });
  for (const id of ['pruned', 'kept']) take(box.dir, id);
  box.write({ '.realcheck/snapshots/pruned': null });
  take(box.dir, 'new');
  expect(fs.readdirSync(box.path('.git/realcheck/snapshots')).sort()).toEqual(['kept', 'new']);
});

test('where the vault cannot be written a copy waits in the project, until a hook can move it', () => {
  const box = installed(countedCheck);
  box.write({ 'diary.txt': 'dear diary', '.git/realcheck': 'in the way' });
  box.arm(CHECK);
  box.write({ 'diary.txt': null });
  const snapshot = () => loadSnapshot(projectAt(box.dir), box.state().snapshot);
  const takenAt = fs.statSync(snapshot().dir).mtimeMs;
  box.stop();
  expect(String(readOriginal(snapshot(), 'diary.txt'))).toBe('dear diary');
  box.write({ '.git/realcheck': null });
  box.stop();
  expect(filesHolding(box, 'dear diary')).toEqual([]);
  expect(String(readOriginal(snapshot(), 'diary.txt'))).toBe('dear diary');
  expect(fs.statSync(snapshot().dir).mtimeMs).toBeCloseTo(takenAt, 1);
});

test.each(['echo x >> .git/realcheck/snapshots/a/b', 'touch ../main/.git/worktrees/w/realcheck/x'])(
  'the guard keeps an agent out of the vault: %s',
  (command) => {
    expect(sandbox().cli(['guard', '--as', 'agent', '--', command]).stdout).toContain('run-state');
  },
);
