import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { shellQuote } from '../../src/system/shell-quote.ts';
import { until } from '../support/sandbox.ts';
import { workflowStep } from '../support/workflow.ts';
import { CALC, FIXED, RUN_FLAGS, runArgs, SKIPPING_TEST } from './support/calc.ts';
import { HOSTS, hostBox, packedBin } from './support/host-box.ts';
import { repeat, say, shell, tool, writeFile } from './support/turns.ts';

const put = (file, content) => shell(`printf %s ${shellQuote(content)} > ${file}`);

/** One model for several sessions: each plays the turns of the goal that its requests mention. */
function byGoal(scripts) {
  return repeat((request) => {
    const turns = Object.entries(scripts).find(([goal]) => request.text.includes(goal))[1];
    const turn = turns.shift() ?? say(`Done (reply ${request.number}).`);
    return typeof turn === 'function' ? turn() : turn;
  });
}

test.each(['claude', 'codex'])(
  'four runs of %s at once, in four worktrees, each get their own verdict',
  async (host) => {
    const box = await hostBox(host, CALC);
    const firstTurns = {
      verified: put('calc.js', FIXED),
      'needs-review': put('calc.test.js', SKIPPING_TEST),
      blocked: shell('.realcheck/bin/realcheck blocked "Need a person"'),
      stuck: say('Nothing to do.'),
    };
    const states = Object.keys(firstTurns);
    let arrived = 0;
    const whenAllRun = (turn) => async () => {
      arrived++;
      await until(() => arrived === states.length);
      return turn;
    };
    box.model.script(
      byGoal(Object.fromEntries(states.map((state) => [`goal-${state}`, [whenAllRun(firstTurns[state])]]))),
    );
    for (const state of states) box.git('worktree', 'add', '-q', `../${state}`);

    // The check comes from the main checkout's config, which is not committed.
    const start = (state) => box.realcheck(runArgs(host, ['--goal', `goal-${state}`]), { cwd: `../${state}` });
    const results = await Promise.all(states.map(start));
    expect(
      results.map(({ status }) => status),
      results.map(({ stderr }) => stderr).join('\n'),
    ).toEqual([0, 1, 1, 1]);
    expect(results.filter(({ stdout }) => stdout.includes('No hook fired'))).toEqual([]);
    const listed = (await box.runs()).map(({ goal, state, cwd }) => [goal, state, path.basename(cwd)]);
    expect(listed.sort()).toEqual(states.map((state) => [`goal-${state}`, state, state]).sort());
    expect(box.read('calc.js')).toBe(CALC['calc.js']);
  },
);

test("a run started from an agent's shell is not mistaken for that agent's own", async () => {
  const box = await hostBox('claude', CALC);
  const inner = runArgs('claude', ['--goal', 'inner-goal', '--verification-command', 'test -f never']);
  box.write({ '../inner.sh': [packedBin, ...inner].map(shellQuote).join(' ').concat(' >/dev/null 2>&1') });
  box.model.script(
    byGoal({
      'outer-goal': [tool('Bash', { command: 'sh ../inner.sh', timeout: 100_000 }), writeFile('calc.js', FIXED)],
      'inner-goal': [shell('.realcheck/bin/realcheck blocked "Only the inner one"')],
    }),
  );
  const outer = await box.realcheck(runArgs('claude', ['--goal', 'outer-goal', ...RUN_FLAGS.slice(2)]));
  expect(outer.status, outer.stderr).toBe(0);
  expect(await box.runs()).toMatchObject([
    { goal: 'inner-goal', state: 'blocked' },
    { goal: 'outer-goal', state: 'verified' },
  ]);
});

test.each(HOSTS)("the workflow's steps give %s the goal as text, and leave a summary and a patch", async (host) => {
  const box = await hostBox(host, CALC, { init: false });
  const goal = '--fix "add" $(touch pwned) `id`; ::error::x\n---\nsee';
  const env = {
    PATH: [path.dirname(packedBin), box.env.PATH].join(path.delimiter),
    ...{ CI: 'true', GITHUB_ACTIONS: 'true', GITHUB_SHA: box.git('rev-parse', 'HEAD') },
    ...{ RUNNER_TEMP: box.env.TMPDIR, GITHUB_STEP_SUMMARY: path.join(box.base, 'summary.md') },
    ...{ AGENT: host, GOAL: goal, CHECK: 'node --test' },
  };
  box.model.script(say('Done.'), writeFile('calc.js', FIXED));
  for (const name of ['Install the hooks', 'Work until the check passes', 'Save the change']) {
    const { status, stderr } = await box.start('bash', ['-eo', 'pipefail', '-c', workflowStep(name).run], { env }).done;
    expect(status, stderr).toBe(0);
  }
  expect(box.model.requests[0].text).toContain(goal);
  expect(box.exists('pwned')).toBe(false);
  const summary = fs.readFileSync(env.GITHUB_STEP_SUMMARY, 'utf8');
  expect(summary).toMatch(/^# realcheck: verified/);
  expect(summary).not.toContain('## Notes');
  expect(box.read(`${env.RUNNER_TEMP}/change.patch`).match(/^diff .*/gm)).toEqual(['diff --git a/calc.js b/calc.js']);
});
