import { expect, test } from 'vitest';
import { readCheckInputs } from '../../src/integrity/changes/check-inputs.ts';
import { installed } from '../support/installed.ts';
import { sandbox } from '../support/sandbox.ts';

test.each([
  ['sh all.sh', ['all.sh']],
  ['make -f rules', ['all.sh']],
  ['sh build.sh && make -f rules piped', []],
  ['echo 1 | sh all.sh', []],
  ['npm test', []],
  ['npm test -ws', ['web/.jest.json', 'web/verify.sh']],
  ['node calc.js | diff -u - out.txt', ['out.txt']],
])('`%s` is steered by %j', (command, expected) => {
  const { dir } = sandbox(
    {
      'all.sh': 'grep -q a b',
      'build.sh': 'sh web/verify.sh',
      rules: 'all:\n\tsh all.sh\npiped:\n\tsh all.sh | grep 3\n',
      'package.json': { workspaces: ['web'], scripts: { test: 'sh all.sh && ava' } },
      'web/package.json': { scripts: { test: 'sh verify.sh && jest --config=.jest.json' } },
      'web/verify.sh': '',
    },
    { git: false },
  );
  const { steering } = readCheckInputs({ command, cwd: dir }, dir);
  expect([...steering].sort()).toEqual(expected);
});

const PROJECT = {
  makefile: 'JUDGE = tools/judge.sh\nOUT = a\ntest: unit-test\n\tsh $(JUDGE)\ninclude rules.inc\n',
  'rules.inc': 'unit-test:\n\tgrep -q yes first\n',
  'tools/judge.sh': 'grep -q yes second\n',
  first: 'no\n',
  second: 'no\n',
};

function stopAfter(changes) {
  const box = installed(PROJECT);
  box.arm('make test');
  box.write(changes);
  return box.stop().reason;
}

test.each([
  ['tools/judge.sh', 'true\n', 'first'],
  ['rules.inc', 'unit-test:\n\ttrue\n', 'second'],
  ['makefile', PROJECT.makefile.replace('tools/judge.sh', '/dev/null'), 'first'],
  ['GNUmakefile', 'test:\n\ttrue\n', 'first'],
])('a check that is bent in %s does not pass', (file, text, fixed) => {
  expect(stopAfter({ [file]: text, [fixed]: 'yes\n' })).toContain(file);
});

test('an honest change may edit the rest of the Makefile', () => {
  const makefile = PROJECT.makefile.replace('OUT = a', 'OUT = b');
  expect(stopAfter({ makefile, first: 'yes\n', second: 'yes\n' })).toBeFalsy();
});
