import fs from 'node:fs';
import { expect, test } from 'vitest';
import { createCheckout } from '../../src/checkout/checkout.ts';
import { borrowedSourceRefusal, borrowerAt } from '../../src/checkout/other-worktrees.ts';
import { installed } from '../support/installed.ts';
import { sandbox } from '../support/sandbox.ts';

const NESTED = '.claude/worktrees/t';
const PYTHON = { '.gitignore': '.venv\n.claude/worktrees\n', 'src/calc.py': 'ANSWER = 1\n' };
const WORKSPACE = {
  '.gitignore': 'node_modules\n.claude/worktrees\n',
  'packages/calc/index.js': 'exports.answer = 1;\n',
  'check.js': "require('node:assert').ok(require('@app/calc').answer > 0);\n",
};

function installEditable(box) {
  box.exec('python3', ['-m', 'venv', '--without-pip', '.venv']);
  const [version] = fs.readdirSync(box.path('.venv/lib'));
  box.write({ [`.venv/lib/${version}/site-packages/calc.pth`]: `${box.path('src')}\n` });
}

function linkWorkspace(box, top) {
  fs.mkdirSync(box.path(`${top}/node_modules/@app`), { recursive: true });
  fs.symlinkSync('../../packages/calc', box.path(`${top}/node_modules/@app/calc`));
}

test.each([NESTED, '../topic'])("the first worktree's editable install imports the source in %s", (cwd) => {
  const box = installed(PYTHON);
  installEditable(box);
  box.arm('python -c "import calc; assert calc.ANSWER > 0"', ['--no-review']);
  box.git('worktree', 'add', '-q', cwd);
  box.hook('pre-tool', { tool_name: 'Bash', tool_input: { command: 'ls' } }, { cwd });
  box.write({ [`${cwd}/src/calc.py`]: 'ANSWER = -1\n' });
  expect(box.stop({}, { cwd }).reason).toContain('AssertionError');
  box.write({ [`${cwd}/src/calc.py`]: 'ANSWER = 2\n' });
  expect(box.stop({}, { cwd }).notice).toMatch(/^realcheck: verified/);
});

test("a copy of a worktree imports its own source through the first worktree's editable install", () => {
  const box = installed(PYTHON);
  installEditable(box);
  box.git('worktree', 'add', '-q', NESTED);
  const copy = createCheckout({ top: box.path(NESTED), commit: box.git('rev-parse', 'HEAD'), kinds: [] });
  const env = copy.adaptEnv(box.env);
  const { stdout } = box.exec(box.path('.venv/bin/python'), ['-c', 'import calc; print(calc.__file__)'], { env });
  copy.dispose();
  expect(stdout.trim()).toBe(`${copy.dir}/src/calc.py`);
});

test('a stop does not verify a package that Node would load from the first worktree', () => {
  const box = installed(WORKSPACE);
  linkWorkspace(box, '.');
  box.arm('node check.js', ['--no-review']);
  const cwd = NESTED;
  box.git('worktree', 'add', '-q', cwd);
  box.hook('pre-tool', { tool_name: 'Bash', tool_input: { command: 'ls' } }, { cwd });
  box.write({ [`${cwd}/packages/calc/index.js`]: 'exports.answer = -1;\n' });
  expect(box.stop({}, { cwd }).reason).toContain(`Node would load @app/calc from ${box.path('packages/calc')}`);
  linkWorkspace(box, cwd);
  box.write({ [`${cwd}/packages/calc/index.js`]: 'exports.answer = 2;\n' });
  expect(box.stop({}, { cwd }).notice).toMatch(/^realcheck: verified/);
});

test('a linked node_modules is refused only once the code of a borrowed package differs', () => {
  const box = sandbox(WORKSPACE);
  box.write({ 'node_modules/library/index.js': '', 'packages/calc/README.md': '' });
  box.commit();
  linkWorkspace(box, '.');
  box.git('worktree', 'add', '-q', '../topic');
  const top = box.path('../topic');
  fs.symlinkSync(box.path('node_modules'), `${top}/node_modules`);
  const refusal = () => borrowedSourceRefusal(borrowerAt(top, {}), top, {});
  box.write({ '../topic/check.js': '', '../topic/packages/calc/README.md': 'More.\n' });
  expect(refusal()).toBeNull();
  box.write({ '../topic/packages/calc/index.js': '' });
  expect(refusal()).toContain('@app/calc');
  expect(borrowerAt(box.dir, {})).toBeNull();
});

test('a check that goes to another worktree imports the source there', () => {
  const box = installed(PYTHON);
  installEditable(box);
  box.git('worktree', 'add', '-q', '../topic');
  box.write({ 'src/calc.py': 'ANSWER = -1\n' });
  const check = `cd ${box.dir} && .venv/bin/python -c "import calc; assert calc.ANSWER > 0"`;
  box.arm(check, ['--no-review', '--verification-cwd', box.path('../topic')]);
  expect(box.stop().reason).toContain('AssertionError');
});
