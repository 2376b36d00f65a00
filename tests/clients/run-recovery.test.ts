import { setTimeout as sleep } from 'node:timers/promises';
import { describe, expect, test } from 'vitest';
import { isAlive } from '../../src/system/process/table.ts';
import { until } from '../support/sandbox.ts';
import { CALC, FIXED, RUN_FLAGS, runArgs } from './support/calc.ts';
import { HOSTS, hostBox } from './support/host-box.ts';
import { apiError, hang, repeat, say, shell, tool, writeFile } from './support/turns.ts';

const MARK = 'echo step-$((40 + 2))';

/** The process ids of what `realcheck run` has started. */
function descendants(box, root) {
  const rows = box.exec('ps', ['-A', '-o', 'pid=,ppid=']).stdout.trim().split('\n');
  const pairs = rows.map((row) => row.trim().split(/\s+/).map(Number));
  const found = new Set([root]);
  for (const ancestor of found) for (const [pid, parent] of pairs) if (parent === ancestor) found.add(pid);
  return [...found].slice(1);
}

/** Fails every request until the driver says that it waits. */
const limitedUntilWaiting = (started) =>
  repeat(apiError(429, 'Rate limit reached'), () => !started.seen.stderr.includes('Trying again in'));

describe.each(HOSTS)('realcheck run on %s', (host) => {
  /** Gemini drops a turn that was cut short, so there only the goal is sure to come back. */
  const remembered = host === 'gemini' ? 'Work on this goal' : 'step-42';

  test('waits out a rate limit and resumes the session', async () => {
    const box = await hostBox(host, CALC);
    const started = box.startRealcheck(runArgs(host, [...RUN_FLAGS, '--json']));
    box.model.script(shell(MARK), limitedUntilWaiting(started), writeFile('calc.js', FIXED));
    const { status, json, stderr } = await started.done;
    expect(status, stderr).toBe(0);
    expect(json.state, stderr).toBe('verified');
    expect(json.iteration, stderr).toBe(0);
    expect(box.model.requests.at(-1).text).toContain(remembered);
    expect(box.events().flatMap(({ state }) => state ?? [])).toEqual(['interrupted', 'active', 'verified']);
    expect(box.events().find(({ type }) => type === 'agent.start').sessionId).toBe(json.session);
    expect(json.usage.inputTokens).toBe(300);
  });

  test('gets past a rate limit on the very first request', async () => {
    const box = await hostBox(host, CALC);
    const started = box.startRealcheck(runArgs(host));
    box.model.script(limitedUntilWaiting(started), writeFile('calc.js', FIXED));
    const { status, stderr } = await started.done;
    expect(status, stderr).toBe(0);
    expect(box.model.requests.at(-1).text).toContain('Fix add');
    expect(await box.runs()).toMatchObject([{ state: 'verified' }]);
  });

  test('resumes a client that was killed', async () => {
    const box = await hostBox(host, CALC);
    const { child, done } = box.startRealcheck(runArgs(host));
    const kill = async () => {
      // Clients write their sessions to disk with a short delay.
      await sleep(1000);
      for (const pid of descendants(box, child.pid).filter(isAlive)) process.kill(pid, 'SIGKILL');
      return say('Nobody hears this.');
    };
    box.model.script(shell(MARK), kill, writeFile('calc.js', FIXED));
    const { status, stdout, stderr } = await done;
    expect(status, stderr).toBe(0);
    expect(stdout).toContain('was killed by SIGKILL');
    expect(box.model.requests[2].text).toContain(remembered);
    expect(box.model.requests[2].news).toContain('adds two numbers');
  });

  test('leaves no process after Ctrl-C, and --session finishes the run', async () => {
    const box = await hostBox(host, CALC);
    box.model.script(shell('touch "$TMPDIR/busy"; sleep 601'), hang());
    const { child, done } = box.startRealcheck(runArgs(host, [...RUN_FLAGS, '--json']));
    await until(() => box.exists(`${box.env.TMPDIR}/busy`));
    const started = descendants(box, child.pid);
    child.kill('SIGINT');
    const { status, json } = await done;
    expect(status).toBe(130);
    expect(json.state).toBe('interrupted');
    expect(started.length).toBeGreaterThan(2);
    expect(started.filter(isAlive)).toEqual([]);

    box.model.script(writeFile('calc.js', FIXED));
    const resumed = await box.realcheck(runArgs(host, ['--session', json.session]));
    expect(resumed.status, resumed.stderr).toBe(0);
    expect(await box.runs()).toMatchObject([{ id: json.id, state: 'verified' }]);
  });
});

test('the deadline ends a Claude Code that never stops, and its cost is still reported', async () => {
  const box = await hostBox('claude', CALC);
  box.model.script(shell(MARK), hang());
  const { status, json } = await box.realcheck(runArgs('claude', [...RUN_FLAGS, '--duration', '8s', '--json']));
  expect(status).toBe(1);
  expect(json.state).toBe('expired');
  expect(json.usage.costUsd).toBeGreaterThan(0);
});

test('a dev server in the background does not keep a verified run waiting, or outlive it', async () => {
  const box = await hostBox('claude', CALC);
  const server = tool('Bash', { command: 'echo $$ > "$TMPDIR/server"; exec sleep 601', run_in_background: true });
  box.model.script(server, writeFile('calc.js', FIXED));
  const { status, json, stderr } = await box.realcheck(runArgs('claude', [...RUN_FLAGS, '--json']));
  expect(status, stderr).toBe(0);
  expect(json.usage.inputTokens).toBe(300);
  expect(isAlive(Number(box.read(`${box.env.TMPDIR}/server`)))).toBe(false);
});

test("a run goes on past Claude Code's own cap on blocks", async () => {
  const box = await hostBox('claude', CALC);
  box.model.script(say('Done.'), say('Done!'), writeFile('calc.js', FIXED));
  const { status, stdout, stderr } = await box.realcheck(runArgs('claude'), {
    env: { CLAUDE_CODE_STOP_HOOK_BLOCK_CAP: '1' },
  });
  expect(status, stderr).toBe(0);
  expect(stdout).toContain('ended before the run did');
});

test("a subscription's limit is waited out until it resets", async () => {
  const box = await hostBox('claude', CALC);
  let resetsAt = 0;
  let resumedAt = 0;
  const limit = () => {
    resetsAt = Math.ceil(Date.now() / 1000) + 5;
    const headers = { 'anthropic-ratelimit-unified-status': 'rejected', 'anthropic-ratelimit-unified-reset': resetsAt };
    return apiError(429, 'Limit reached', { headers });
  };
  box.model.script(limit, () => {
    resumedAt = Date.now() / 1000;
    return writeFile('calc.js', FIXED);
  });
  const env = { ANTHROPIC_API_KEY: undefined, CLAUDE_CODE_OAUTH_TOKEN: 'made-up' };
  const { status, stderr } = await box.realcheck(runArgs('claude'), { env });
  expect(status, stderr).toBe(0);
  expect(resumedAt).toBeGreaterThan(resetsAt);
});

test.each([
  ['claude', ['--safe-mode']],
  ['codex', ['--disable', 'hooks']],
])('%s with %j fires no hook, and is gated from outside', async (host, clientArgs) => {
  const box = await hostBox(host, CALC);
  box.model.script(say('Done.'), writeFile('calc.js', FIXED));
  const { status, stdout, stderr } = await box.realcheck(runArgs(host, RUN_FLAGS, clientArgs));
  expect(status, stderr).toBe(0);
  expect(box.model.requests[1].news).toContain('adds two numbers');
  expect(stdout).toContain('No hook fired');
});
