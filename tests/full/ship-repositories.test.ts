import fs from 'node:fs';
import { describe, expect, it } from 'vitest';
import { ADD, calcFiles, calcProject, EDITED, QUICK_CHECK, withShip } from '../ship/calc-project.ts';
import { sandbox } from '../support/sandbox.ts';

describe('unusual repositories', () => {
  function expectRefusal(box, message, args = ['.']) {
    const before = box.status();
    expect(box.ship(args)).toMatchObject({ status: 2, stderr: expect.stringMatching(message) });
    expect(box.status()).toBe(before);
  }

  it('refuses without git, and before the first commit', () => {
    const box = withShip(sandbox(calcFiles, { git: false }));
    expectRefusal(box, /not in a git repository/);
    box.git('init', '-q');
    expectRefusal(box, /no first commit/);
  });

  it('refuses during a merge, and while the index is locked', () => {
    const box = calcProject();
    box.git('checkout', '-qb', 'side');
    box.commit();
    box.git('checkout', '-q', 'main');
    box.git('merge', '--no-commit', '--no-ff', 'side');
    box.write({ [ADD]: EDITED });
    expectRefusal(box, /merge is in progress/);
    box.git('merge', '--quit');
    box.write({ '.git/index.lock': '' });
    expectRefusal(box, /index.lock exists/);
  });

  it.each(['cherry-pick', 'revert'])('refuses during a %s in a reftable repository', (operation) => {
    const box = withShip(sandbox(calcFiles, { git: false }));
    // It takes git 2.45 or later.
    box.env.PATH = process.env.PATH;
    box.git('init', '-q', '--ref-format=reftable');
    box.commit();
    for (const text of ['two\n', 'three\n']) {
      box.write({ 'notes.txt': text });
      box.commit();
    }
    box.exec('git', [operation, 'HEAD^']);
    box.git('add', 'notes.txt');
    box.write({ [ADD]: EDITED });
    expectRefusal(box, `${operation} is in progress`, [ADD]);
  });

  it.each(['.', 'Todo.txt', 'todo.txt'])(
    'commits one name of a rename that changes only the case, given %s',
    (named) => {
      const box = calcProject();
      box.git('mv', 'todo.txt', 'Todo.txt');
      box.git('config', 'core.ignoreCase', 'true');
      // As on a case-blind disk, the old name still leads to the file.
      if (!box.exists('todo.txt')) fs.linkSync(box.path('Todo.txt'), box.path('todo.txt'));
      expect(box.ship([named]).status).toBe(0);
      expect(box.git('ls-tree', '--name-only', 'HEAD').match(/todo.txt/gi)).toEqual(['Todo.txt']);
      expect(box.git('diff', '--cached', '--name-only')).toBe('');
    },
  );

  it.each([
    ['no hook', {}],
    ['a hook', { '.git/hooks/pre-commit': '#!/bin/sh\n' }],
  ])('ships beside a modified file over 2 GiB, with %s', (_, hooks) => {
    const box = calcProject({ files: { 'data.db': 'x' } });
    fs.truncateSync(box.path('data.db'), 2 ** 31 + 1);
    box.write({ [ADD]: EDITED, ...hooks });
    expect(box.ship([ADD]).json).toMatchObject({ errors: [], commit: box.head() });
  });

  it('ships beside a submodule, and refuses what is in it', () => {
    const box = calcProject();
    box.git('-c', 'protocol.file.allow=always', 'submodule', 'add', '-q', sandbox({ 'a.txt': 'a\n' }).dir, 'sub');
    box.commit();
    box.write({ [ADD]: EDITED, 'sub/a.txt': 'b\n' });
    expectRefusal(box, /sub is a submodule/);
    expectRefusal(box, /sub is a submodule/, ['sub/a.txt']);
    expect(box.ship([ADD]).status).toBe(0);
    expect(box.read('sub/a.txt')).toBe('b\n');
  });

  it('rolls back, restores and commits binary files, links, modes, deletions and odd names', () => {
    const box = calcProject({
      files: { '.gitattributes': '*.txt text eol=crlf\n', 'was-file': 'x', 'was-folder/a': 'x' },
    });
    const odd = {
      'ünï "cödé" *.bin': Buffer.from([0, 255, 13, 10]),
      ':(top)-x\n.txt': 'a\r\n',
      'src/calc/run.sh': '#!/bin/sh\n',
    };
    box.write({ 'was-file': null, 'was-folder': null, 'notes.txt': null });
    box.write({ ...odd, 'was-file/a': 'y', 'was-folder': 'y' });
    fs.symlinkSync('todo.txt', box.path('link'));
    const before = box.status();
    const { id } = box.ship(['--rollback', '--test', 'test -f nothing', '.']).json;
    expect(box.status()).toBe('');
    expect(box.read('notes.txt')).toBe('one\r\n');
    box.cli(['restore', id]);
    expect(box.status()).toBe(before);
    for (const [file, bytes] of Object.entries(odd))
      expect(fs.readFileSync(box.path(file))).toEqual(Buffer.from(bytes));
    expect(box.ship().status).toBe(0);
    expect(box.status()).toBe('');
    expect(box.git('ls-tree', 'HEAD', 'link', 'src/calc/run.sh')).toMatch(/^120000.*\n100755/);
  });

  it('works in a linked worktree, from a subfolder, and keeps the message as it is', () => {
    const box = calcProject();
    box.git('worktree', 'add', '-q', '--detach', '../linked');
    box.write({ [`../linked/${ADD}`]: EDITED });
    const message = "# it's $(touch pwned) `x` 🎉";
    expect(box.cli(['ship', '-m', message, 'add.js'], { cwd: '../linked/src/calc' }).status).toBe(0);
    expect(box.git('-C', '../linked', 'log', '-1', '--format=%s')).toEqual(message);
    expect(box.subjects()).toEqual(['Start']);
  });

  it('scores a project that is a subfolder of its repository', () => {
    const files = { ...calcFiles, '.realcheck/config.yaml': { verification: { command: QUICK_CHECK } } };
    const box = withShip(
      sandbox(Object.fromEntries(Object.entries(files).map(([file, text]) => [`test/app/${file}`, text]))),
    );
    box.write({ [`test/app/${ADD}`]: EDITED });
    expect(box.ship(['.'], { cwd: 'test/app' }).json).toMatchObject({ modules: ['src/calc'], commit: box.head() });
  });
});
