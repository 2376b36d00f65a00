import { expect, test } from 'vitest';
import { until } from '../support/sandbox.ts';
import { skillCommand } from './install-support.ts';
import { CALC, SKIPPING_TEST } from './support/calc.ts';
import { CLIENTS } from './support/clients.ts';
import { hostBox } from './support/host-box.ts';
import { hang, say, shell, tool, writeFile } from './support/turns.ts';

/** The check lasts for as long as HOLD exists, so a long one takes no waiting. It leaves its process id in HELD. */
const PROJECT = {
  ...CALC,
  'package.json': { type: 'module', scripts: { test: 'sh hold.sh && node --test' } },
  'hold.sh': '[ ! -e "$TMPDIR/hold" ] || echo $$ >"$TMPDIR/held"\nwhile [ -e "$TMPDIR/hold" ]; do sleep 0.1; done\n',
  '.gitignore': '.claude/worktrees\n',
};
const [HOLD, HELD] = ['../../tmp/hold', '../../tmp/held'];
const WORKTREE = '.claude/worktrees/topic';
const CHECKING = "realcheck is running the project's check";
const BUSY = 'esc to interrupt';

const STEPS = {
  claude: {
    readSkill: tool('Skill', { skill: 'autonomous' }),
    enter: [tool('EnterWorktree', { name: 'topic' })],
    queued: /queued/i,
  },
  // Its sandbox cannot write .git, so the person adds the worktree.
  codex: { readSkill: shell('cat .agents/skills/autonomous/SKILL.md'), enter: [], queued: /to be submitted/i },
};

const ARM = shell(skillCommand('In the root').replace(' --allow-known-failures', ''));
const SLOW = { timeout: 480_000 };

test.each(Object.keys(STEPS))('a person sees a run through with %s', SLOW, async (host) => {
  const box = await hostBox(host, PROJECT);
  box.commit();
  const terminal = await box.interactive();
  const { model } = box;
  const { readSkill, enter } = STEPS[host];
  const stopForLongCheck = () => {
    box.write({ [HOLD]: '' });
    return say('All done.');
  };
  async function longCheck() {
    await until(() => box.exists(HELD) && box.read(HELD));
    await terminal.shows(CHECKING);
    return box.read(HELD).trim();
  }

  // Arming by the skill with no question asked, a long check, and a block.
  model.script(readSkill, ARM, stopForLongCheck, hang());
  await terminal.send('Work autonomously until the tests pass');
  await longCheck();
  expect(model.requests[1].news).toContain('Arm the run, before you change anything');
  box.write({ [HOLD]: null, [HELD]: null });
  await terminal.shows(/realcheck: not done\..*adds two numbers/);
  await until(() => model.requests.length === 4);

  // Esc, and a question.
  await terminal.press('Escape');
  await terminal.shows(/interrupted/i);
  model.script(say('It subtracts.'));
  await terminal.send('What is wrong with add?');
  await terminal.shows(/It subtracts\..*the run is still active.*realcheck pause/);
  await terminal.drops(BUSY);

  // Esc during a long check ends the check, and not the run.
  model.script(stopForLongCheck);
  await terminal.send('continue');
  const check = await longCheck();
  await terminal.press('Escape');
  await terminal.drops(BUSY);
  await until(() => /^\s*(?:Z|$)/.test(box.exec('ps', ['-o', 'stat=', '-p', check]).stdout));
  box.write({ [HOLD]: null, [HELD]: null });
  const [run] = await box.runs();
  expect(run).toMatchObject({ state: 'active', iteration: 1 });

  // After /clear the run is offered, and the person takes it up.
  await terminal.send('/clear');
  await terminal.drops('It subtracts.');
  await terminal.shows(CLIENTS[host].interactive.ready);
  model.script(say('Hello to you.'));
  await terminal.send('Good morning');
  const [, offered] = /To take it up, send "(.*?)"/.exec(await terminal.shows(/To take it up.*Hello to you\./));
  await terminal.drops(BUSY);

  // The work goes on in a worktree, and needs a person.
  if (enter.length === 0) box.git('worktree', 'add', '-q', WORKTREE);
  const skip = writeFile(`${WORKTREE}/calc.test.js`, SKIPPING_TEST);
  model.script(...enter, skip, say('Skipped it.'), say('That is intended.'));
  await terminal.send(offered);
  await terminal.shows(/is active again.*send "realcheck approve" as your whole prompt/);
  await terminal.drops(BUSY);

  model.script(say('Noted.'));
  await terminal.send('realcheck approve');
  await terminal.shows(/realcheck: Verified: .*is now skipped.*Next: .*Noted\./);
  expect(await box.runs()).toMatchObject([{ id: run.id, state: 'verified', cwd: box.path(WORKTREE) }]);
  expect(box.read('calc.test.js')).toBe(CALC['calc.test.js']);
});

test.each(Object.keys(STEPS))('a question that interrupts nothing spares %s no block', SLOW, async (host) => {
  const box = await hostBox(host, CALC);
  const terminal = await box.interactive();
  let asked = false;
  const workOn = () => until(() => asked).then(() => shell('ls'));
  box.model.script(ARM, workOn, say('It subtracts. All done.'), hang());
  await terminal.send('Work autonomously until the tests pass');
  await until(() => box.model.requests.length === 2);
  await terminal.send('What is wrong with add?');
  await terminal.shows(STEPS[host].queued);
  asked = true;
  await terminal.shows(/It subtracts\..*realcheck: not done\./);
  expect(box.model.requests[2].news).toContain('What is wrong with add?');
});
