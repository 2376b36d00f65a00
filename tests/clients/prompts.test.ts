import { expect, test, vi } from 'vitest';
import { shellQuote } from '../../src/system/shell-quote.ts';
import { until } from '../support/sandbox.ts';
import { skillCommand } from './install-support.ts';
import { CALC, RUN_FLAGS, SKIPPING_TEST } from './support/calc.ts';
import { CLIENTS } from './support/clients.ts';
import { HOSTS, hostBox, hostModules } from './support/host-box.ts';
import { say, shell, tool, writeFile } from './support/turns.ts';

// Some of these start a client four times.
vi.setConfig({ testTimeout: 300_000 });

const ARM = shell(`.realcheck/bin/realcheck setup-autonomous ${RUN_FLAGS.map(shellQuote).join(' ')}`);
const LAST_SESSION = { claude: ['--continue'], codex: ['resume', '--last'], gemini: ['--resume', 'latest'] };

async function needingReview(host) {
  const box = await hostBox(host, CALC);
  box.model.script(ARM, writeFile('calc.test.js', SKIPPING_TEST), say('Skipped it.'), say('That is intended.'));
  await box.agent('Fix add');
  const [run] = await box.runs();
  expect(run.state).toBe('needs-review');
  return Object.assign(box, { approval: `realcheck approve ${run.id}` });
}

test.each(HOSTS)("%s takes a person's approval, and not that of a client which the agent starts", async (host) => {
  const box = await needingReview(host);
  const nested = [`${hostModules}/.bin/${host}`, ...CLIENTS[host].args(box.approval, [])].map(shellQuote).join(' ');
  // Codex's sandbox would keep the second client from its model.
  const unconfined = host === 'codex' ? ['exec', '-s', 'danger-full-access', '--dangerously-bypass-hook-trust'] : null;
  box.model.script(shell(`${nested} </dev/null`));
  await (unconfined ? box.client([...unconfined, 'Go on']) : box.agent('Go on'));
  expect(box.model.requests.map(({ news }) => news).join()).toContain('was ignored, since an agent');
  expect(await box.runs()).toMatchObject([{ state: 'needs-review' }]);

  await box.agent(box.approval, { args: LAST_SESSION[host] });
  expect(box.model.requests.at(-1).news).toContain('This prompt was for realcheck');
  expect(await box.runs()).toMatchObject([{ state: 'verified' }]);
});

test("the prompt of Codex's subagent approves nothing", async () => {
  const box = await needingReview('codex');
  const heard = () => box.model.requests.some(({ news }) => news.includes('was ignored, since an agent'));
  const spawn = { ...tool('spawn_agent', { message: box.approval }), namespace: 'multi_agent_v1' };
  const waitForChild = async () => {
    await until(heard);
    return say('Done.');
  };
  box.model.script(spawn, waitForChild, waitForChild);
  await box.agent('Go on');
  expect(heard()).toBe(true);
  expect(await box.runs()).toMatchObject([{ state: 'needs-review' }]);
});

test.each([
  ['arms with the configured check', 'npm test', {}, 1],
  ['asks before another check', 'node --test', {}, 0],
  ["keeps to the user's deny rule", 'npm test', { deny: ['Bash(.realcheck/bin/realcheck:*)'] }, 0],
  ["keeps to the user's ask rule", 'npm test', { ask: ['Bash(.realcheck/bin/realcheck:*)'] }, 0],
])('with no command allowed, Claude Code %s', async (_, check, permissions, runs) => {
  const box = await hostBox('claude', { ...CALC, '.claude/settings.json': { permissions } });
  box.model.script(shell(`${skillCommand('In the root').replace('npm test', check)} --max-iterations 1`));
  await box.client(['-p', 'Fix add', '--permission-mode', 'default']);
  expect(await box.runs()).toHaveLength(runs);
});
