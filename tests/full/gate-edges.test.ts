import { describe, expect, test } from 'vitest';
import { withFakeClient } from '../headless/fake-client.ts';
import { CHECK, countedCheck, fix, installed } from '../support/installed.ts';
import { until } from '../support/sandbox.ts';

describe('always on', () => {
  const config = `verification: { command: ${CHECK} }\ngate:\n  always: true\n`;
  const prompt = (box, payload) => box.hook('prompt', { prompt: 'Please', ...payload });

  test("a later turn can ship an earlier turn's change", () => {
    const box = installed(countedCheck, { config });
    prompt(box);
    box.write(fix);
    box.stop();
    prompt(box);
    box.stop();
    prompt(box);
    const { stdout, stderr } = box.cli(['ship', '-m', 'Fix', '--dry-run', '--json']);
    expect(stderr).not.toContain('from before the run');
    expect(JSON.parse(stdout)).toMatchObject({ errors: [] });
  });

  test('a turn is gated even when its snapshot is damaged', () => {
    const box = installed(countedCheck, { config });
    prompt(box);
    const { run } = JSON.parse(box.read('.realcheck/turns/s1.json'));
    box.write({ 'notes.txt': '', [`.realcheck/snapshots/${run.snapshot}/tree.json`]: '{' });
    expect(box.stop().reason).toContain('FAIL: expected right');
  });

  test('a turn whose pin is damaged is let go as not verified, once', () => {
    const box = installed(countedCheck, { config });
    prompt(box);
    box.write({ '.realcheck/turns/s1.json': '{' });
    expect(box.stop().notice).toMatch(/not verified.*s1\.json is damaged/);
    expect(box.stop().stdout).toBe('');
  });

  test('the same stop reported twice at once begins one run, and both calls block', async () => {
    const box = installed({ ...fix, 'check.sh': `sleep 1\n${countedCheck['check.sh']}` }, { config });
    prompt(box);
    box.write({ 'answer.txt': 'broken' });
    const stops = await Promise.all([box.startHook('stop').done, box.startHook('stop').done]);
    expect(stops.map((stop) => stop.blocked)).toEqual([true, true]);
    expect(box.cli(['status', '--json']).json.runs).toMatchObject([{ iteration: 1 }]);
  });

  test("a turn's run that an armed run replaces does not stay active", () => {
    const box = installed({ ...countedCheck, ...fix }, { config });
    prompt(box);
    box.write({ 'answer.txt': 'broken' });
    box.stop();
    box.arm(CHECK);
    expect(box.cli(['status', '--json']).json.runs.map((run) => run.state)).toEqual(['active', 'cancelled']);
  });

  test('a source file that once changed under the check still gates a later turn, and a log does not', () => {
    const writer = "for (const file of ['a.js', 'out.log']) require('fs').appendFileSync(file, '\\n')";
    const check = { 'write.js': writer, 'check.sh': `node write.js\n${countedCheck['check.sh']}` };
    const box = installed({ ...countedCheck, ...check, 'a.js': '' }, { config });
    const turn = (files) => {
      prompt(box);
      box.write(files);
      return box.stop().notice;
    };
    expect(turn(fix)).toContain('realcheck: verified');
    expect(turn({ 'out.log': 'more' })).toBe(undefined);
    expect(turn({ 'a.js': 'edited' })).toContain('realcheck: ');
  });

  test('a turn that a blocked run keeps from being gated says so', () => {
    const box = installed(countedCheck, { config });
    box.arm(CHECK);
    expect(prompt(box).stdout).toBe('');
    box.cli(['blocked', 'Needs a database']);
    expect(prompt(box).notice).toMatch(/not gated.*blocked.*resume --run \w+/);
  });
});

test("another session's start leaves an overdue run to its own stop, and ends one that was abandoned", () => {
  const box = installed(countedCheck);
  const gonePid = box.exec('sh', ['-c', 'echo $$']).stdout.trim();
  for (const session of ['s1', 'dead']) box.arm(CHECK, ['--session', session, '--duration', '1ms']);
  box.write({ '.realcheck/runs/dead.state.json': { ...box.state('dead'), clientPid: Number(gonePid) } });
  box.hook('session-start', { session_id: 'other', source: 'startup' });
  expect(box.state().state).toBe('active');
  expect(box.state('dead').state).toBe('expired');
  expect(box.stop().notice).toContain('not verified (expired)');
});

test("a stop does not wait for a lock whose process id is now another program's", () => {
  const box = installed(countedCheck);
  box.arm(CHECK);
  box.write({ '.realcheck/runs/s1.stop.lock': `${process.pid} 1` });
  expect(box.stop({}, { timeout: 30_000 }).blocked).toBe(true);
});

test('a secret in the goal or a task is stored nowhere, though the hooks do not know it', () => {
  const value = ['blue', 'horse', 'staple'].join('-');
  const box = installed({ ...countedCheck, ...fix });
  box.arm(CHECK, ['--goal', `Log in with ${value}`, '--task', `Try ${value}`], { env: { DEPLOY_TOKEN: value } });
  expect(box.stop().reason).toContain('Try [REDACTED]');
  expect(box.exec('grep', ['-rl', value, '.realcheck']).stdout).toBe('');
  box.write({ '.realcheck/runs/s1.md': box.read('.realcheck/runs/s1.md').replace('[ ]', '[x]'), 'new.txt': '' });
  expect(box.stop().notice).toContain('realcheck: verified');
});

test('a secret in a weakened test stays out of the findings', () => {
  const value = ['blue', 'horse', 'staple'].join('-');
  const source = (call) =>
    `const test = require('node:test');\n${call}('logs in with ${value}', () => { check(); });\n`;
  const box = installed({ ...countedCheck, 'a.test.js': source('test') });
  box.arm(CHECK);
  box.write({ ...fix, 'a.test.js': source('test.skip') });
  box.stop({}, { env: { DEPLOY_TOKEN: value } });
  const { stdout, json } = box.cli(['status', '--json']);
  expect(json.runs[0].findings[0].message).toContain('[REDACTED]');
  expect(stdout).not.toContain(value);
});

test('findings in a test that was uncommitted at arming say where its original is', () => {
  const original = "const test = require('node:test');\ntest('adds', () => { check(); });\n";
  const box = installed(countedCheck);
  box.write({ 'a.test.js': original });
  box.arm(CHECK);
  box.write({ ...fix, 'a.test.js': null });
  expect(box.read(box.stop().reason.match(/^a\.test\.js was (.*)$/m)[1])).toBe(original);
});

test('an edit made while the original tests are replayed makes the pass stale', async () => {
  const wait = '[ -d .realcheck/runs ] || { touch "$MARKS/replay"; until [ -e "$MARKS/go" ]; do sleep 0.05; done; }\n';
  const check = { 'check.sh': wait + countedCheck['check.sh'] };
  const box = installed({ ...countedCheck, ...check, 'a.test.js': 'assert(a === 1);\n' });
  box.env.MARKS = box.home;
  box.arm(CHECK, ['--no-baseline']);
  box.write({ ...fix, 'a.test.js': 'assert(a === 2);\n' });
  const { done } = box.startHook('stop');
  await until(() => box.exists('../replay'), 20_000);
  box.write({ 'answer.txt': 'wrong again\n' });
  box.exec('sleep', ['0.3']);
  box.write({ '../go': '' });
  expect((await done).reason).toMatch(/changed while it ran[\s\S]*answer\.txt/);
});

describe('realcheck run', () => {
  const stop = `echo '{"session_id":"'$id'","cwd":"'$PWD'","hook_event_name":"Stop"}' | sh .realcheck/bin/realcheck hook claude stop "$PWD" >&2`;

  test('does not exit 0 for files that the client broke after its verified stop', () => {
    const box = withFakeClient(`init; fix; say Done; ${stop}; echo broken again > state.txt`, 'init; say Done');
    const { status, json } = box.run(['--max-iterations', '1', '--no-review', '--json']);
    expect(status).toBe(1);
    expect(json.state).toBe('expired');
    expect(box.seen('prompt-2')).toContain('state is wrong');
  });

  test('waiting for a limit is not charged to the duration', () => {
    const box = withFakeClient('init; fail 429', 'init; fail 529', 'init; sleep 0.5; fix; say Done');
    const { json, stderr } = box.run(['--duration', '5s', '--json']);
    expect(stderr).toMatch(/Trying again in 2s[\s\S]*Trying again in 4s/);
    expect(stderr).not.toContain('time limit');
    expect(json.state).toBe('verified');
    expect(json.iteration).toBe(0);
    expect(Date.parse(json.deadline)).toBeGreaterThan(Date.parse(json.endedAt));
    expect(box.seen('prompt-3')).toContain('Make the check pass.');
  });

  test('starts the one client that is installed, in a project that uses none', () => {
    const box = withFakeClient('exit 9');
    box.write({ '../bin/claude': null, '../bin/gemini': '#!/bin/sh\nexit 9\n' });
    const { stderr } = box.cli(['run', '--verification-command', 'false'], { env: { PATH: box.path('../bin') } });
    expect(stderr).toContain('hooks for gemini');
  });

  test('detects the check, and refuses where nothing could verify the run', () => {
    const box = withFakeClient('init; fix; say Done');
    const run = () => box.cli(['run', '--goal', 'Fix it', '--json']);
    expect(run()).toMatchObject({ status: 2, stderr: expect.stringContaining('--verification-command') });
    expect(box.exists('.realcheck')).toBe(false);
    box.write({ 'package.json': { scripts: { test: 'grep fixed state.txt' } } });
    expect(run().json).toMatchObject({ state: 'verified', verificationCommand: 'npm test' });
  });
});
