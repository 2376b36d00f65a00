import fs from 'node:fs';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { diffstat } from '../../src/git/diffstat.ts';
import { originalCopy, readOriginal, takeSnapshot } from '../../src/git/snapshot.ts';
import { parseStatus } from '../../src/git/status.ts';
import { changedPaths, readTree, visibleTree } from '../../src/git/tree.ts';
import { findProject, projectAt } from '../../src/project/paths.ts';
import { sandbox } from '../support/sandbox.ts';

const NAMES = ['a.txt', 'dir/b c.txt', 'é "q".txt', 'constructor', 'line\nbreak'];

test('the changed paths are those whose content differs, however it was staged or committed', () => {
  const edit = fc.tuple(fc.constantFrom(...NAMES), fc.constantFrom('one', 'two', null));
  const steps = fc.array(fc.oneof(edit, edit, fc.constantFrom('stage', 'commit')), { maxLength: 6, size: 'max' });
  fc.assert(
    fc.property(steps, steps, (first, second) => {
      const box = sandbox({ [NAMES[0]]: 'one', [NAMES[1]]: 'one' }, { git: false });
      box.git('init', '-q', '--template=');
      const play = (moves) => {
        for (const move of moves) {
          if (move === 'stage') box.git('add', '-A');
          else if (move === 'commit') box.commit();
          else box.write({ [move[0]]: move[1] });
        }
        return NAMES.map((name) => (box.exists(name) ? box.read(name) : null));
      };
      const before = play(first);
      const snapshot = takeSnapshot(projectAt(box.base), 'test', readTree(box.dir));
      const after = play(second);
      const changed = changedPaths(snapshot.tree, readTree(box.dir, snapshot.tree));
      expect(changed).toEqual(NAMES.filter((_, index) => before[index] !== after[index]).sort());
      expect(NAMES.map((name) => readOriginal(snapshot, name)?.toString() ?? null)).toEqual(before);
    }),
    { numRuns: 25 },
  );
});

test("modes, links and a nested repository's edits are changes; realcheck's state and inner worktrees are not", () => {
  const box = sandbox({ 'run.sh': 'x', 'nested/file': 'one' }, { git: false });
  box.exec('sh', ['-c', 'cd nested && git init -q && git add . && git commit -qm x && cd .. && git init -q']);
  box.commit();
  box.write({ 'nested/file': 'two' });
  const before = readTree(box.dir);
  const index = fs.readFileSync(box.path('.git/index'));
  box.write({ 'nested/file': 'six', '.realcheck/config.yaml': '' });
  fs.chmodSync(box.path('run.sh'), 0o755);
  fs.symlinkSync('nowhere', box.path('link'));
  box.git('worktree', 'add', '-q', 'trees/other');
  expect(changedPaths(before, readTree(box.dir, before))).toEqual(['link', 'nested', 'run.sh']);
  expect(fs.readFileSync(box.path('.git/index'))).toEqual(index);
});

test('a fingerprint that builds on the last sees each edit', () => {
  const box = sandbox({ file: 'one' });
  box.write({ file: 'at arming' });
  const start = readTree(box.dir);
  let last = start;
  const moved = (entries) => {
    box.write(entries);
    const before = last;
    last = readTree(box.dir, last);
    return changedPaths(before, last).length > 0;
  };
  const edits = [{}, { file: 'two' }, {}, { file: 'six' }, { file: 'six' }, { file: 'at arming' }];
  expect(edits.map(moved)).toEqual([false, true, false, true, false, true]);
  expect(changedPaths(start, readTree(box.dir, last))).toEqual([]);
  box.git('add', 'file');
  expect(moved({ file: 'one' })).toBe(true);
  expect(moved({})).toBe(false);
  expect(moved({})).toBe(false);
});

test('an empty .git folder is no repository', () => {
  const box = sandbox({ 'sub/a': '' });
  fs.mkdirSync(box.path('sub/.git'));
  expect(findProject(box.path('sub')).root).toEqual(box.dir);
  expect(readTree(box.path('sub')).top).toEqual(box.dir);
});

test('git cannot see a project in an ignored folder', () => {
  const box = sandbox({ '.gitignore': 'hidden/\n', 'hidden/a': '', 'shown/a': '' });
  const sees = (folder) => visibleTree(projectAt(box.path(folder)), box.path(folder)) !== null;
  expect(sees('hidden')).toBe(false);
  expect(sees('shown')).toBe(true);
});

test('the diffstat counts from the snapshot, not from the commit', () => {
  const box = sandbox({ clean: '1\n2\n', dirty: '1\n', gone: '1\n' });
  box.write({ dirty: '1\n2\n3\n' });
  const snapshot = takeSnapshot(projectAt(box.dir), 'test', readTree(box.dir));
  box.write({ clean: '1\nx\n', dirty: '1\n2\n3\n4\n', gone: null, added: 'a\nb\n', binary: '\0' });
  const stats = diffstat(snapshot, ['clean', 'dirty', 'gone', 'added', 'binary']);
  expect(stats.map(({ added, deleted }) => `${added}/${deleted}`)).toEqual(['1/1', '1/0', '0/1', '2/0', 'null/null']);
});

test('a moved file has one row, which counts what changed in it, however many others moved', () => {
  const lines = (name) => Array.from({ length: 56 }, (_, at) => `${name} ${at}\n`).join('');
  const box = sandbox({ 'a/one': lines('one'), 'a/gone': lines('gone') });
  box.write({ 'a/two': lines('two') });
  const snapshot = takeSnapshot(projectAt(box.dir), 'test', readTree(box.dir));
  box.write({ a: null, 'b/one': lines('one'), 'b/two': `${lines('two')}more\n` });
  expect(diffstat(snapshot, ['a/gone', 'a/one', 'a/two', 'b/one', 'b/two'], 3)).toEqual([
    { file: 'a/gone', added: 0, deleted: 56 },
    { file: 'b/one', from: 'a/one', added: 0, deleted: 0 },
    { file: 'b/two', from: 'a/two', added: 1, deleted: 0 },
  ]);
});

test('status rows give back any path', () => {
  const name = fc.string({ minLength: 1, unit: 'binary' }).filter((text) => !/\0|\/$/.test(text));
  fc.assert(
    fc.property(name, (path) => {
      const rows = [`1 .M N... 100644 100644 100644 aa bb ${path}`, `u UU N... 1 2 3 4 a b c ${path}`, `? ${path}`];
      const found = rows.map((row) => parseStatus(`# branch.oid abc\0${row}\0`));
      expect(found).toEqual(
        ['100644:aa', undefined, null].map((headId) => ({ head: 'abc', entries: [{ path, headId }] })),
      );
    }),
  );
});

test('bulky untracked files share an allowance; the rest are not read or copied, and their edits still show', () => {
  const box = sandbox();
  box.write({ 'a.bin': 'a', 'b.bin': 'b', 'small.txt': 'small', 'node_modules/a/index.js': '' });
  for (const name of ['a.bin', 'b.bin']) fs.truncateSync(box.path(name), 17 << 20);
  const before = readTree(box.dir);
  const snapshot = takeSnapshot(projectAt(box.base), 'test', before);
  expect(originalCopy(snapshot, 'a.bin')).not.toBeNull();
  expect(originalCopy(snapshot, 'b.bin')).toBeNull();
  expect(originalCopy(snapshot, 'small.txt')).not.toBeNull();
  expect(originalCopy(snapshot, 'node_modules/a/index.js')).toBe(null);
  box.write({ 'a.bin': null });
  expect(changedPaths(before, readTree(box.dir))).toEqual(['a.bin']);
  fs.appendFileSync(box.path('b.bin'), 'more');
  expect(changedPaths(before, readTree(box.dir))).toEqual(['a.bin', 'b.bin']);
});

test('a copy that was cut short is made again', () => {
  const box = sandbox();
  box.write({ 'work.txt': 'all of my work' });
  const take = () => takeSnapshot(projectAt(box.base), 'test', readTree(box.dir));
  fs.truncateSync(originalCopy(take(), 'work.txt'), 3);
  expect(readOriginal(take(), 'work.txt').toString()).toBe('all of my work');
});
