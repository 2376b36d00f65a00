import fs from 'node:fs';
import path from 'node:path';
import fc from 'fast-check';
import { expect, test, vi } from 'vitest';
import { reachedCommands } from '../../src/shell/reached-commands.ts';
import { simpleCommands } from '../../src/shell/simple-commands.ts';
import { makeTasks } from '../../src/shell/tasks/make-tasks.ts';
import { readMakefile } from '../../src/shell/tasks/makefile.ts';
import { smallText } from '../../src/system/lenient-files.ts';
import { sandbox } from '../support/sandbox.ts';

const reached = (files, command) => {
  const { dir } = sandbox(files, { git: false });
  return reachedCommands(command, dir).map((each) => ({ ...each, folder: path.relative(dir, each.cwd) }));
};
const lines = (files, command) => reached(files, command).map(({ words }) => words.join(' '));
const scripts = (table, more) => ({ scripts: table, ...more });

test.each([
  ['makefile', 'make', { makefile: 'all:\n\t@ava\n' }],
  ['GNUmakefile before Makefile', 'make', { GNUmakefile: 'a:\n\tava\n', Makefile: 'a:\n\ttap\n' }],
  ['-f', 'make -f ci/rules b', { 'ci/rules': 'a:\n\ttap\nb:\n\tava\n' }],
  ['-C', 'make -j 2 -C lib', { 'lib/Makefile': 'a: ; ava' }],
  ['a sub-make', 'make', { Makefile: 'a:\n\t$(MAKE) -C lib\n', 'lib/Makefile': 'a:\n\tava\n' }],
  ['an include', 'make b', { Makefile: 'D = mk\n-include $(wildcard $(D)/*.mk) absent\n', 'mk/b.mk': 'b:\n\tava\n' }],
  ['a variable', 'make', { Makefile: 'A = $(B)\nB ?= ava\na:\n\t$(QUIET)${A}\n' }],
  ['a variable on the command line', 'make A=ava', { Makefile: 'A = tap\na:\n\t$(A)\n' }],
  ['the first branch', 'make', { Makefile: 'ifdef CI\n  A = ava\nelse\n  A = tap\nendif\na:\n\t$(A)\n' }],
  ['the last branch', 'make', { Makefile: 'ifdef CI\n  A = tap\nelse\n  A = ava\nendif\na:\n\t$(A)\n' }],
  ['a conditional recipe', 'make', { Makefile: 'a:\nifdef CI\n\tava\nendif\n' }],
  ['a canned recipe', 'make', { Makefile: 'define RUN\n@echo a: b\n@ava\nendef\na:\n\t$(call RUN)\n' }],
  ['a prerequisite', 'make', { Makefile: 'a b: c | d\nd: ava\n\t$<\n' }],
  ['a variable that is set again', 'make b', { Makefile: 'N = x\na: $(N)\nN = y\nb: $(N)\ny:\n\tava\n' }],
  ['a pattern rule', 'make run-ava', { Makefile: 'run-%:\n\t$*\n' }],
  ['launchers', 'npm t', { 'package.json': scripts({ test: 'cross-env A=1 c8 -r text npx ava' }) }],
  ['an unknown launcher', 'compose run app make', { Makefile: 'a:\n\tava\n' }],
  ['run-s', 'npx run-s "test:*"', { 'package.json': scripts({ 'test:unit': 'ava' }) }],
  ['concurrently', 'concurrently npm:unit "tsc -b"', { 'package.json': scripts({ unit: 'ava' }) }],
  ['node --run', 'node --run unit', { 'package.json': scripts({ unit: 'ava' }) }],
  ['a script beside a script', 'ci/a', { 'ci/a': '#!/bin/sh\n. "$(dirname "$0")/b.sh"', 'ci/b.sh': 'bash -ec ava' }],
])('a runner is reached through %s', (_, command, files) => {
  expect(lines(files, command)).toContain('ava');
});

test('commands come in the order in which they start', () => {
  const files = {
    Makefile: 'test: lint\n\tnpm test -- -u\n\tnpm run loop\nlint:\n\teslint .\n',
    'package.json': scripts({ pretest: 'tsc', test: 'jest', posttest: 'size', loop: 'npm run loop' }),
  };
  expect(lines(files, 'make test').join(', ')).toBe(
    'make test, eslint ., npm test -- -u, tsc, jest -u, size, npm run loop',
  );
});

test.each([
  ['pnpm -r test', { 'package.json': {}, 'pnpm-workspace.yaml': 'packages: ["libs/**", "!libs/old"]\nother:\n- tool' }],
  ['npm test -ws', { 'package.json': { workspaces: ['./libs/{a,deep/b}/'] } }],
  ['turbo run test', { 'package.json': { workspaces: { packages: ['libs/*', 'libs/deep/*', '!libs/o*'] } } }],
])('%s reaches the members of the workspace and no others', (command, root) => {
  const folders = ['libs/a', 'libs/deep/b', 'libs/old', 'libs/a/node_modules/c', 'tool'];
  const packages = Object.fromEntries(folders.map((folder) => [`${folder}/package.json`, scripts({ test: 'ava' })]));
  const runs = reached({ ...root, ...packages }, command).filter(({ program }) => program === 'ava');
  expect(runs.map(({ folder }) => folder)).toEqual(['libs/a', 'libs/deep/b']);
});

test('a cd ends with its subshell', () => {
  const commands = reached({ 'a/x': '', 'b/x': '' }, '(cd a && ava); cd b; tap').filter(
    ({ program }) => program !== 'cd',
  );
  expect(commands.map(({ folder }) => folder)).toEqual(['a', 'b']);
});

test.each([
  ['a && (b && c)', 'a b c'],
  ['a; b | c', 'c'],
  ['a || b && c', 'c'],
  ['a "$(b)" &', ''],
  ['if a; then b; fi', ''],
])('exit 0 of `%s` proves that of %j', (text, expected) => {
  const deciding = simpleCommands(text).filter(({ decides }) => decides);
  expect(deciding.map(({ words }) => words[0]).join(' ')).toBe(expected);
});

const soup = (...pieces) => fc.array(fc.constantFrom(...pieces), { maxLength: 40 }).map((each) => each.join(''));

test('any Makefile and any command can be followed', () => {
  const box = sandbox({}, { git: false });
  const makefile = soup(
    ...'a,b,%,:,=,$(,),$<,$(MAKE) ,\n,\n\t, ,ifdef ,endif,define ,endef,include ,Makefile'.split(','),
  );
  const command = soup(...'make ,a ,-f ,-C ,cd ,sh ,npx ,&&,|,(,),$(,",\0,<<,\n,./'.split(','));
  fc.assert(
    fc.property(makefile, command, (Makefile, text) => {
      box.write({ Makefile });
      expect(reachedCommands(`make; ${text}`, box.dir)[0].program).toBe('make');
    }),
  );
});

test('a prerequisite that many targets share is looked up on the disk once', () => {
  const { dir } = sandbox({ Makefile: 'all: a b c\na b c: shared.h\n\tcc\n', 'shared.h': '' }, { git: false });
  const stat = vi.spyOn(fs, 'statSync');
  makeTasks({ program: 'make', args: [], cwd: dir, read: smallText }, 'certain');
  const lookups = stat.mock.calls.filter(([file]) => file.endsWith('shared.h'));
  stat.mockRestore();
  expect(lookups).toHaveLength(1);
});

test('a certain reading takes nothing from a conditional', () => {
  const read = () => 'A = a\nifdef B\nA = b\nrule:\n\tx\nendif\n';
  expect(readMakefile('/', { read, reading: 'certain' }).targets.size).toBe(0);
});
