import fs from 'node:fs';
import { expect, test } from 'vitest';
import { CHECK, countedCheck, fix, installed } from '../support/installed.ts';

const asClaude = (session, env) => ({ env: { CLAUDECODE: '1', CLAUDE_CODE_SESSION_ID: session, ...env } });
const endSession = (box, session_id, reason) =>
  box.hook('interrupt', { session_id, hook_event_name: 'SessionEnd', reason });

function clear(box, from, to, options) {
  endSession(box, from, 'clear');
  box.hook('session-start', { session_id: to, source: 'clear' }, options);
}

function turn(box, files) {
  box.hook('prompt', { prompt: 'More' });
  box.write(files);
  return box.stop().notice;
}

test('after /clear the next prompt offers the run, once, and resuming it gates the new session', () => {
  const box = installed(countedCheck);
  box.arm(CHECK, ['--no-review']);
  const { id } = box.state();
  clear(box, 's1', 's2');
  clear(box, 's2', 's3');
  const prompt = () => box.hook('prompt', { session_id: 's3', prompt: 'Go on' });
  const { notice, reply } = prompt();
  expect(notice).toContain(`realcheck resume --run ${id}`);
  expect(reply.hookSpecificOutput.additionalContext).toContain('Goal: Fix it');
  expect(prompt().stdout).toBe('');
  expect(box.stop({ session_id: 's3' }).stdout).toBe('');

  expect(box.cli(['resume', '--run', id], asClaude('s3')).stdout).toContain('active');
  expect(box.stop({ session_id: 's3' }).blocked).toBe(true);
  box.write(fix);
  expect(box.stop({ session_id: 's3' }).notice).toContain('realcheck: verified');
  expect(box.cli(['status', '--json']).json.runs).toMatchObject([{ id, session: 's3', filesChanged: 1 }]);
});

test('the person takes it up by sending the command, even after an always-on turn', () => {
  const box = installed(countedCheck, {
    config: `gate:\n  always: true\nverification:\n  command: 'test -f check.sh'\n`,
  });
  box.arm(CHECK);
  const { id } = box.state();
  clear(box, 's1', 's2');
  box.hook('prompt', { session_id: 's2', prompt: 'Add a file' });
  box.write({ 'a.js': '' });
  box.stop({ session_id: 's2' });
  const { notice } = box.hook('prompt', { session_id: 's2', prompt: `realcheck resume --run ${id}` });
  expect(notice).toContain('active again');
  expect(box.stop({ session_id: 's2' }).reason).toContain('FAIL: expected right');
});

test('a paused run is offered too, and a resume from a terminal gives it to the new session', () => {
  const box = installed(countedCheck);
  box.arm(CHECK);
  box.cli(['pause']);
  clear(box, 's1', 's2');
  box.cli(['resume']);
  expect(box.stop({ session_id: 's2' }).blocked).toBe(true);
});

test('a new session takes up a run that was blocked when its session ended, or whose client was killed', () => {
  const box = installed(countedCheck);
  box.arm(CHECK);
  const prompt = `realcheck resume --run ${box.state().id}`;
  box.cli(['blocked', 'Which key?']);
  endSession(box, 's1', 'prompt_input_exit');
  box.hook('prompt', { session_id: 's2', prompt });
  const killed = { env: { CLAUDE_PID: box.exec('sh', ['-c', 'echo $$']).stdout.trim() } };
  expect(box.stop({ session_id: 's2' }, killed).blocked).toBe(true);
  box.hook('prompt', { session_id: 's3', prompt });
  expect(box.stop({ session_id: 's3' }, { env: { CLAUDE_PID: String(process.pid) } }).blocked).toBe(true);
  expect(box.hook('prompt', { session_id: 's4', prompt }).notice).toContain('and not this one');
});

test("another client's run is neither offered nor taken", () => {
  const box = installed(countedCheck);
  box.arm(CHECK);
  box.stop({}, { env: { CLAUDE_PID: String(process.pid) } });
  box.hook('session-start', { session_id: 's2', source: 'clear' }, { env: { CLAUDE_PID: String(process.ppid) } });
  expect(box.hook('prompt', { session_id: 's2', prompt: 'Hello' }).stdout).toBe('');
  box.cli(['resume', '--run', box.state().id], asClaude('s2'));
  expect(box.state()).toMatchObject({ session: 's1', state: 'active' });
});

test('after a run has ended, the first turn that changes files says that it is not gated', () => {
  const box = installed(countedCheck);
  box.arm(CHECK, ['--no-review']);
  box.write(fix);
  box.stop();
  box.write({ 'between-turns.txt': '' });
  expect(turn(box, {})).toBeUndefined();
  endSession(box, 's1', 'other');
  expect(fs.readdirSync(box.path('.realcheck/reminders'))).toEqual([]);

  box.hook('session-start', { source: 'resume' });
  expect(turn(box, { 'a.txt': '' })).toContain('not gated');
  box.hook('session-start', { source: 'resume' });
  expect(turn(box, { 'b.txt': '' })).toBeUndefined();
  expect(fs.readdirSync(box.path('.realcheck/reminders'))).toEqual([]);
});

test('so does work that goes on while the run waits for a person', () => {
  const box = installed(countedCheck);
  box.arm(CHECK);
  box.cli(['blocked', 'Which key?']);
  expect(turn(box, fix)).toContain(`realcheck resume --run ${box.state().id}`);
});

test('with always on, a turn after the run is gated, and says nothing else', () => {
  const box = installed(countedCheck, { config: `gate:\n  always: true\nverification:\n  command: ${CHECK}\n` });
  box.arm(CHECK);
  box.cli(['cancel']);
  expect(turn(box, fix)).toMatch(/^realcheck: verified/);
});

test('pausing an always-on turn does not promise that the gate is off', () => {
  const box = installed(countedCheck, { config: `gate:\n  always: true\nverification:\n  command: ${CHECK}\n` });
  box.write(fix);
  turn(box, { 'answer.txt': 'broken\n' });
  expect(box.hook('prompt', { prompt: 'realcheck pause' }).notice).toContain('The next one is gated as usual');
});

test('a running workflow is waited for', () => {
  const box = installed(countedCheck);
  box.arm(CHECK);
  const stop = (status) => box.stop({ background_tasks: [{ id: '1', type: 'workflow', status }] }).blocked;
  expect([stop('running'), stop('completed')]).toEqual([false, true]);
});

test("the mount point that a sandbox's command leaves while it runs is no change", () => {
  const box = installed({ ...countedCheck, ...fix });
  box.arm(CHECK);
  fs.writeFileSync(box.path('.bashrc'), '', { mode: 0o444 });
  box.stop();
  box.stop();
  expect(box.state().state).toBe('unchanged');
});
