import fs from 'node:fs';
import path from 'node:path';
import { expect } from 'vitest';
import { installed } from '../support/installed.ts';
import { sandbox } from '../support/sandbox.ts';

export const CALC = 'exports.add = (a, b) => a + b;\n';
export const EDITED = 'exports.add = (a, b) => b + a;\n';
export const WRONG = 'exports.add = (a, b) => a - b;\n';

export const calcFiles = {
  'src/calc/add.js': CALC,
  'src/report/print.js': 'exports.print = String;\n',
  'test/add.test.js': "require('node:assert').equal(require('../src/calc/add.js').add(1, 1), 2);\n",
  'notes.txt': 'one\n',
  'todo.txt': 'one\n',
};
export const ADD = 'src/calc/add.js';
export const CHECK = 'node test/add.test.js';
/** For tests about git, where starting Node would only cost time. */
export const QUICK_CHECK = `grep -q '+' ${ADD}`;

export function lines(count, text = (index) => `exports.n${index} = ${index};`) {
  return Array.from({ length: count }, (_, index) => `${text(index)}\n`).join('');
}

/** JSON is YAML, so the config is given as an object. */
export function calcProject({ files = {}, check = QUICK_CHECK, ship = {}, ...options } = {}) {
  const config = { verification: check ? { command: check } : {}, ship };
  const box = sandbox({ ...calcFiles, '.realcheck/config.yaml': config, ...files }, options);
  return withShip(box);
}

export function withShip(box) {
  return Object.assign(box, {
    ship: (args = ['.'], options = {}) => box.cli(['ship', '-m', 'Change calc', '--json', ...args], options),
    head: () => box.git('rev-parse', 'HEAD'),
    subjects: () => box.git('log', '--format=%s').split('\n'),
    committedFiles: (commit = 'HEAD') =>
      box.git('show', '--name-only', '--format=', '-z', commit).split('\0').filter(Boolean),
    atHead: (file) => `${box.git('show', `HEAD:${file}`)}\n`,
    status: () => box.exec('git', ['status', '--porcelain', '-uall', '--', '.', ':!.realcheck']).stdout,
    gitHook: (name, script) => box.write({ [`.git/hooks/${name}`]: `#!/bin/sh\n${script}\n` }),
  });
}

/** Leaves staged, unstaged and untracked work, and returns what reads it back. */
export function addUsersWork(box) {
  box.write({ 'notes.txt': 'staged\n', 'new-staged.txt': 'new\n' });
  box.git('add', 'notes.txt', 'new-staged.txt');
  box.write({ 'notes.txt': 'staged\nunstaged\n', 'todo.txt': 'unstaged\n', 'scratch.txt': 'untracked\n' });
  const files = ['notes.txt', 'new-staged.txt', 'todo.txt', 'scratch.txt'];
  return () => ({
    working: files.map(box.read),
    index: box.git('ls-files', '--stage', '--', ...files),
    history: box.git('log', '--format=%s', '--', ...files),
  });
}

/** A `git` first on PATH that counts its calls and runs `script` at call number `$AT`, before the real one. */
export function gitShim(box, script) {
  const real = box.exec('sh', ['-c', 'command -v git']).stdout.trim();
  const calls = path.join(box.base, 'git-calls');
  box.write({
    '../shim/git': `#!/bin/sh\necho "$*" | head -n 1 >> '${calls}'\nif [ "$(wc -l < '${calls}')" -eq "$AT" ]; then ${script}; fi\nexec '${real}' "$@"\n`,
  });
  return {
    env: (at) => ({ PATH: `${box.path('../shim')}${path.delimiter}${box.env.PATH}`, AT: String(at) }),
    calls: () => fs.readFileSync(calls, 'utf8').trimEnd().split('\n'),
  };
}

/** Ends the realcheck process that holds the ship lock, from a git hook, a check or the shim. */
/** It names the lock from HOME, since a copy redirects the project's full path in a script. */
export const killShip = (box) =>
  `kill -9 "$(cd "$HOME" && cut -d' ' -f1 '${path.basename(box.dir)}/.git/realcheck-ship.lock')"; exit 1`;

const calcTest = { command: `node -p "require('./${ADD}').add(1, 1)"`, expect: '2' };
export const calcModule = (extra = {}) => ({
  modules: { calc: { paths: ['src/calc/**'], tests: [calcTest], ...extra } },
});
export const CAUGHT = 'try { null.total; } catch (error) { console.error(error); }\n';

export const CRASHES = `${CALC}// CRASH\n`;

export function bootedProject() {
  const box = calcProject({ ship: { boot: { command: '! grep -rq CRASH src && test ! -e "$HOME/outage"' } } });
  const watchdog = (args = [], options = {}) => box.cli(['watchdog', ...args], options);
  expect(watchdog().status).toBe(0);
  const shipFiles = (files, options) => {
    box.write(files);
    expect(box.ship(Object.keys(files), options).status).toBe(0);
  };
  return Object.assign(box, { watchdog, shipFiles });
}

export const brokenCalc = () => withShip(installed({ ...calcFiles, [ADD]: WRONG }));
