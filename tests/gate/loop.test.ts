import fs from 'node:fs';
import { expect, test } from 'vitest';
import { CHECK, countedCheck, fix, installed } from '../support/installed.ts';
import { until } from '../support/sandbox.ts';

const armed = (flags = [], options = {}) => {
  const box = installed(countedCheck, options);
  box.arm(CHECK, flags);
  return box;
};

test('a false "done" is blocked with the failure, and the fix is verified with a receipt and a report', () => {
  const box = armed();
  const red = box.stop();
  expect(red).toMatchObject({ status: 0, blocked: true });
  expect(Object.keys(red.reply)).toEqual(['decision', 'reason']);
  for (const part of [
    'Fix it',
    CHECK,
    'exited with code 1',
    'FAIL: expected right',
    `blocked --run ${box.state().id}`,
  ]) {
    expect(red.reason).toContain(part);
  }
  expect(fs.readFileSync(red.reason.match(/Full log: (.*)/)[1], 'utf8')).toContain('FAIL');

  box.write(fix);
  const green = box.stop();
  expect(green.blocked).toBe(false);
  expect(green.notice).toMatch(/^realcheck: verified\. `sh check\.sh` passed in [^\n]*$/);
  expect(box.cli(['status', '--json']).json.runs).toMatchObject([
    { session: 's1', state: 'verified', iteration: 1, goal: 'Fix it', verificationCommand: CHECK },
  ]);
  expect(box.read('.realcheck/runs/s1.report.md')).toContain('answer.txt | +1 -1');
  expect(box.events().map((row) => row.type)).toEqual(
    expect.arrayContaining(['agent.start', 'gate.check', 'gate.block', 'run.state']),
  );
  expect(box.stop().stdout).toBe('');

  box.write({ 'answer.txt': 'wrong again\n' });
  box.arm(CHECK);
  expect(box.stop().blocked).toBe(true);
  expect(box.cli(['status', '--json']).json.runs.map((run) => run.state)).toEqual(['active', 'verified']);
});

test('a check that always fails ends as stuck, whatever stop_hook_active says, and the breaker spares reruns', () => {
  const box = armed(['--no-baseline']);
  const stops = [];
  while (stops.length < 200 && stops.at(-1)?.blocked !== false) {
    stops.push(box.stop({ stop_hook_active: stops.length % 2 === 1 }));
  }
  expect(stops).toHaveLength(6);
  expect(stops.at(-1).notice).toContain('not verified (stuck)');
  expect(stops.filter((stop) => stop.notice?.includes('breaker'))).toEqual([stops[2]]);
  expect(stops[3].reason).toMatch(/not run again[\s\S]*FAIL: expected right[\s\S]*verify --run \w+/);
  // Three failures open the breaker, and being about to end earns one more trial.
  expect(box.checksRun()).toBe(4);
  expect(box.read('.realcheck/runs/s1.report.md')).toContain('FAIL: expected right');
});

test('--max-iterations=3 ends a run that keeps changing files after three blocks', () => {
  const box = armed(['--max-iterations=3']);
  const blocked = [1, 2, 3, 4].map((turn) => {
    box.write({ 'answer.txt': `wrong ${turn}\n` });
    return box.stop().blocked;
  });
  expect(blocked).toEqual([true, true, true, false]);
  expect(box.state()).toMatchObject({ state: 'expired', iteration: 3 });
});

test('with the breaker open, a fix passes at the next stop', () => {
  const box = armed([], { config: 'breaker: { threshold: 1 }\n' });
  box.stop();
  expect(box.stop().reason).toContain('not run again');
  box.write(fix);
  box.stop();
  expect(box.state().state).toBe('verified');
});

test('the breaker gives a trial after its cooldown, after verify passes, and when its sidecar is unreadable', () => {
  const box = installed({ ...countedCheck, '.gitignore': 'answer.txt\n' }, { config: 'breaker: { threshold: 1 }\n' });
  box.arm(CHECK, ['--no-baseline']);
  const sidecar = '.realcheck/runs/s1.breaker.json';
  box.stop();
  box.write({ [sidecar]: '{"failures":' });
  box.stop();
  box.write({ [sidecar]: { ...JSON.parse(box.read(sidecar)), failedAt: Date.now() - 601_000 } });
  box.stop();
  expect(box.checksRun()).toBe(3);

  box.write(fix);
  expect(box.stop().reason).toContain('not run again');
  expect(box.cli(['verify']).status).toBe(0);
  expect(box.state()).toMatchObject({ state: 'active', iteration: 4 });
  expect(box.stop().notice).toContain('realcheck: verified');
});

test('without git every stop runs the check', () => {
  const box = armed(['--no-baseline'], { git: false, config: 'breaker: { threshold: 1 }\n' });
  expect(box.stop().blocked).toBe(true);
  expect(box.stop().blocked).toBe(true);
  expect(box.checksRun()).toBe(2);
  box.write(fix);
  expect(box.stop().notice).toMatch(/realcheck: verified.*Without git/);
});

test('the transcript is never read', () => {
  const box = armed();
  box.write({ '../half.jsonl': '{"type":"assistant","mess', '../huge.jsonl': '' });
  fs.truncateSync(box.path('../huge.jsonl'), 100 << 20);
  box.exec('mkfifo', ['../never-opens.jsonl']);
  for (const name of ['missing', 'half', 'huge', 'never-opens']) {
    expect(box.stop({ transcript_path: box.path(`../${name}.jsonl`) }).reason).toContain('FAIL: expected right');
  }
});

test('a cancel during a slow check wins over its pass', async () => {
  const box = installed({ 'slow.sh': 'touch "$TMPDIR/started"; until [ -e "$TMPDIR/go" ]; do sleep 0.02; done\n' });
  box.arm('sh slow.sh', ['--no-baseline']);
  const { done } = box.startHook('stop');
  await until(() => box.exists('../../tmp/started'));
  expect(box.cli(['cancel']).status).toBe(0);
  box.write({ '../../tmp/go': '' });
  expect((await done).stdout).toBe('');
  expect(box.state().state).toBe('cancelled');
});

test('done is claimed only with every task ticked and the promise on its own line', () => {
  const box = armed(['--no-baseline', '--task', 'First', '--task', 'Second', '--completion-promise', 'DONE']);
  const runFile = '.realcheck/runs/s1.md';
  const promise = { last_assistant_message: 'Finished.\n<promise>DONE</promise>' };
  box.write(fix);
  const edited = box.read(runFile).replace('- [ ] First', '- [x] First').replace('- [ ] Second\n', '');
  box.write({ [runFile]: edited.replace(CHECK, 'true') });
  const { reason } = box.stop(promise);
  expect(reason).toContain('- [ ] Second');
  expect(reason).not.toContain('First');

  box.write({ [runFile]: box.read(runFile).replace('- [ ] Second', '- [x] Second') });
  const quoting = box.stop({ last_assistant_message: 'I cannot say <promise>DONE</promise> yet.' });
  expect(quoting.reason).toContain('on a line of its own');
  expect(box.checksRun()).toBe(0);
  expect(box.stop(promise).notice).toContain('realcheck: verified');
  expect(box.checksRun()).toBe(1);
});

test('a run with no check ends claimed, and one that changes nothing on a green baseline ends unchanged', () => {
  const box = installed({ ...countedCheck, ...fix });
  box.arm(null);
  expect(box.stop().notice).toContain('not verified (claimed)');
  box.arm(CHECK);
  expect(box.stop().reason).toContain('no file has changed');
  expect(box.stop().notice).toContain('not verified (unchanged)');
});

test('a flaky check is retried, and the receipt says so', () => {
  const flaky = '[ -e "$TMPDIR/once" ] || { touch "$TMPDIR/once"; exit 1; }\n';
  const box = installed({ 'flaky.sh': flaky }, { config: 'verification: { retries: 2 }\n' });
  box.arm('sh flaky.sh', ['--no-baseline']);
  expect(box.stop().notice).toMatch(/realcheck: verified.*1 retry used/);
});

test('a background subagent suspends the gate, and a background shell does not', () => {
  const box = armed();
  const task = (type) => ({ background_tasks: [{ id: 'a', type, status: 'running' }] });
  expect(box.stop(task('subagent')).stdout).toBe('');
  expect(box.state()).toMatchObject({ state: 'active', iteration: 0 });
  expect(box.stop(task('shell')).blocked).toBe(true);
});

test('pause and blocked let the session stop, and resume gates it again', () => {
  const box = armed();
  for (const command of [['pause'], ['blocked', 'Needs a database']]) {
    expect(box.cli(command).stdout).toContain('not verified');
    expect(box.stop().stdout).toBe('');
    box.cli(['resume']);
    expect(box.stop().blocked).toBe(true);
  }
  box.cli(['cancel']);
  expect(box.cli(['resume'])).toMatchObject({ status: 2, stderr: expect.stringContaining('already ended') });
});

test('status does not go on saying active after an API error, a dead host or the deadline', () => {
  const box = armed();
  const stateOf = (session) => box.cli(['status', '--json', '--session', session]).json.runs[0].state;
  box.hook('interrupt', { error: 'rate_limit', last_assistant_message: 'API Error: 429' });
  expect(stateOf('s1')).toBe('interrupted');
  expect(box.stop().blocked).toBe(true);

  box.hook('interrupt', { hook_event_name: 'SessionEnd', reason: 'other' });
  expect(box.exists('.realcheck/live/s1.json')).toBe(false);
  expect(box.hook('session-start', { source: 'resume' }).stdout).toContain('Fix it');
  expect(stateOf('s1')).toBe('active');

  box.stop({}, { env: { CLAUDE_PID: box.exec('sh', ['-c', 'echo $$']).stdout.trim() } });
  expect(stateOf('s1')).toBe('interrupted');

  box.arm(CHECK, ['--session', 's2', '--duration', '1ms']);
  expect(stateOf('s2')).toBe('expired');
  expect(box.read('.realcheck/runs/s2.report.md')).toContain('not verified (expired)');
});

test('a session with no run is never blocked, by a typo in config or by broken stdin', () => {
  const box = armed();
  box.write({ '.realcheck/config.yaml': 'verificaton: [\n' });
  expect(box.stop({ session_id: 'other' })).toMatchObject({ status: 0, stdout: '' });
  for (const input of ['', '{"session_id":', 'null', '[]', '\0\xff', '{"session_id":"../../x"}']) {
    expect(box.stop({}, { input })).toMatchObject({ status: 0, stdout: '' });
  }
  expect(box.stop({ conversation_id: 'c', cursor_version: '1' }).stdout).toBe('');
  expect(box.stop().blocked).toBe(true);
});
