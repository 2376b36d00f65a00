import { expect, test } from 'vitest';
import { isAlive } from '../../src/system/process/table.ts';
import { until } from '../support/sandbox.ts';
import { withFakeClient } from './fake-client.ts';

const NEVER_STOPS = 'init; say Working; linger; exec sleep 600';

test('the deadline ends a client that ignores signals, and what it detached', () => {
  const box = withFakeClient(`trap '' INT TERM; ${NEVER_STOPS}`);
  const { status, json } = box.run(['--duration', '2s', '--json']);
  expect(status).toBe(1);
  expect(json.state).toBe('expired');
  expect(box.pids().map(isAlive)).toEqual([false, false]);
});

test('Ctrl-C leaves no process, and a run that one driver at a time can resume', async () => {
  const box = withFakeClient(NEVER_STOPS, 'init; fix; say Done');
  const { child, done } = box.startRun();
  await until(box.isReady);
  const [{ session }] = box.runs();
  expect(box.cli(['run', '--session', session]).stderr).toContain('still at work');
  child.kill('SIGINT');
  const { status, stdout } = await done;
  expect(status).toBe(130);
  expect(stdout).toContain('not verified (interrupted)');
  expect(box.pids().map(isAlive)).toEqual([false, false]);
  expect(box.cli(['run', '--session', session]).status).toBe(0);
});

test('Ctrl-C abandons a check in flight', async () => {
  const box = withFakeClient('init; say Done');
  const check = 'echo $$ > "$HOME/seen/pids"; touch "$HOME/seen/ready"; sleep 600';
  const { child, done } = box.startCli(['run', '--verification-command', check, '--no-baseline', '--json']);
  await until(box.isReady);
  child.kill('SIGINT');
  expect((await done).json).toMatchObject({ state: 'interrupted', iteration: 0 });
  expect(box.pids().map(isAlive)).toEqual([false]);
});

test('a cancel from another process ends the client; a hang-up without a terminal does not', async () => {
  const box = withFakeClient(NEVER_STOPS);
  const { child, done } = box.startRun(['--json']);
  await until(box.isReady);
  child.kill('SIGHUP');
  box.cli(['cancel']);
  const { status, json } = await done;
  expect(status).toBe(1);
  expect(json.state).toBe('cancelled');
  expect(box.pids().map(isAlive)).toEqual([false, false]);
});

test('the client does not outlive a driver that is killed outright', async () => {
  const box = withFakeClient('init; echo $$ > "$seen/pids"; sleep 0.3; touch "$seen/ready"; exec sleep 600');
  const { child } = box.startRun();
  await until(box.isReady);
  child.kill('SIGKILL');
  await until(() => !box.pids().some(isAlive));
  expect(box.runs()).toMatchObject([{ state: 'interrupted' }]);
});
