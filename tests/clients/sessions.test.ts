import { describe, expect, test } from 'vitest';
import { CALC, FIXED } from './support/calc.ts';
import { hostBox } from './support/host-box.ts';
import { say, shell, tool, writeFile } from './support/turns.ts';

const ARM = ".realcheck/bin/realcheck setup-autonomous --goal 'Fix add' --verification-command 'node --test'";
const GREEN = { ...CALC, 'calc.js': FIXED };
const story = (box) => box.model.requests.map(({ news }) => news.slice(-1500)).join('\n---\n');
const mend = (dir) => shell(`cd ${dir} && sed -i 's/a - b/a + b/' calc.js`);
const harm = (dir) => shell(`cd ${dir} && sed -i 's/a + b/a - b/' calc.js`);

async function committedBox(host, files, flags = []) {
  const box = await hostBox(host, files, { init: false });
  await box.realcheck(['init', '--host', host, ...flags]);
  box.commit();
  return box;
}

test("a known failure of `node --test` is tolerated, though Codex's sandbox hides each test's result", async () => {
  const old = "import test from 'node:test';\ntest('old', () => { throw new Error('old'); });\n";
  const box = await committedBox('codex', { ...CALC, 'old.test.js': old });
  const arm = shell(`${ARM} --allow-known-failures --must-pass 'adds two' --no-review`);
  box.model.script(arm, shell('.realcheck/bin/realcheck verify'), say('Done.'), mend('.'));
  await box.agent('Fix add');
  expect(box.model.requests[3].news).toMatch(/not done.*adds two numbers/s);
  expect(await box.runs(), story(box)).toMatchObject([{ state: 'no-new-failures' }]);
});

describe("in Claude Code's sandbox", () => {
  async function sandboxed(files, ...turns) {
    const box = await committedBox('claude', files);
    box.write({ '../.claude/settings.json': { sandbox: { enabled: true } } });
    box.model.script(shell(`test -c .bashrc && echo Sandboxed && ${ARM}`), ...turns);
    await box.agent('Fix add');
    expect(box.model.requests[1].news).toContain('Sandboxed');
    return box;
  }

  test('an idle agent ends unchanged, and sees its run as active', async () => {
    const box = await sandboxed(GREEN, shell('.realcheck/bin/realcheck status'));
    expect(box.model.requests[2].news).toContain(': active');
    expect(await box.runs(), story(box)).toMatchObject([{ state: 'unchanged', filesChanged: 0 }]);
  });

  test('a one-line fix reports one file', async () => {
    const box = await sandboxed(CALC, writeFile('calc.js', FIXED), shell('.realcheck/bin/realcheck verify'));
    const diffstat = [{ file: 'calc.js', added: 1, deleted: 1 }];
    expect(await box.runs(), story(box)).toMatchObject([{ state: 'verified', filesChanged: 1, diffstat }]);
  });
});

describe('the gate follows', () => {
  const enter = tool('EnterWorktree', { name: 'topic' });
  const add = shell('git worktree add -q ../topic');

  test.each([
    ['EnterWorktree', enter, '.'],
    ['git worktree add', add, '../topic'],
  ])('an armed run through %s', async (_name, move, dir) => {
    const box = await committedBox('claude', CALC);
    box.model.script(shell(ARM), move, mend(dir));
    await box.agent('Fix add', { args: ['--add-dir', box.home] });
    const expected = { state: 'verified', cwd: expect.stringMatching(/topic$/), filesChanged: 1, proven: true };
    expect(await box.runs(), story(box)).toMatchObject([expected]);
    expect(box.read('calc.js')).toBe(CALC['calc.js']);
  });

  test.each([
    ['claude', '--worktree', ['--worktree', 'topic'], [], '.'],
    ['claude', 'EnterWorktree', [], [enter], '.'],
    ['gemini', 'git worktree add', [], [add], '../topic'],
  ])('an always-on turn of %s through %s', async (host, _name, args, moves, dir) => {
    const box = await committedBox(host, GREEN, ['--always']);
    box.model.script(...moves, harm(dir), say('Done.'), mend(dir));
    await box.agent('Tidy add', { args });
    expect(box.model.requests[moves.length + 2]?.news, story(box)).toContain('adds two numbers');
  });

  test('Claude Code when it starts in a worktree beside the project, always on', async () => {
    const box = await committedBox('claude', GREEN, ['--always']);
    box.git('worktree', 'add', '-q', '../topic');
    box.model.script(harm('.'), say('Done.'), mend('.'));
    await box.agent('Tidy add', { cwd: '../topic' });
    expect(box.model.requests[2]?.news, story(box)).toContain('adds two numbers');
  });

  test("Codex into a worktree that only a command's folder names", async () => {
    const box = await committedBox('codex', CALC);
    box.git('worktree', 'add', '-q', 'trees/topic');
    const fixThere = tool('exec_command', { cmd: "sed -i 's/a - b/a + b/' calc.js", workdir: box.path('trees/topic') });
    box.model.script(shell(ARM), fixThere);
    await box.agent('Fix add');
    expect(await box.runs(), story(box)).toMatchObject([{ state: 'verified', cwd: box.path('trees/topic') }]);
  });
});

test('an agent that was started without the local settings cannot arm', async () => {
  const box = await committedBox('claude', CALC);
  await box.agent('Hello');
  box.model.script(shell(ARM));
  await box.agent('Fix add', { args: ['--setting-sources', 'project'] });
  expect(box.model.requests.at(-1).news).toContain('has fired in this session');
  expect(await box.runs()).toEqual([]);
});
