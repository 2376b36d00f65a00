import { expect, test, vi } from 'vitest';
import { reportProgressTo, withProgress } from '../../src/check/progress.ts';
import { CHECK, countedCheck, fix, installed } from '../support/installed.ts';
import { until } from '../support/sandbox.ts';

const WAIT = 'touch "$TMPDIR/begun"; until [ -e "$TMPDIR/go" ]; do sleep 0.05; done';

/** Arms with a baseline that has its result, and then waits for `finish`. */
async function midBaseline(files = {}) {
  const box = installed({ ...countedCheck, 'slow.sh': `${CHECK}; code=$?; ${WAIT}; exit $code\n`, ...files });
  const { child, done } = box.startCli(['setup-autonomous', '--verification-command', 'sh slow.sh', '--session', 's1']);
  await until(() => box.exists('../../tmp/begun'));
  const finish = () => {
    box.write({ '../../tmp/go': '' });
    return done;
  };
  return { box, child, finish };
}

test('a check that is bent during the baseline does not verify', async () => {
  const { box, finish } = await midBaseline();
  box.write({ 'check.sh': 'grep -q wrong answer.txt\n' });
  await finish();
  expect(box.stop().reason).toContain('cannot be trusted');
});

test('a fix and a new file from during the baseline are part of the change', async () => {
  const { box, finish } = await midBaseline();
  const write = { tool_name: 'Write', tool_use_id: 'a', tool_input: { file_path: box.path('notes.txt'), content: '' } };
  box.hook('pre-tool', write);
  box.write({ 'notes.txt': 'Why\n' });
  box.hook('post-tool', { ...write, tool_response: {} });
  box.write({ ...fix, 'junit.xml': '' });
  await finish();
  box.stop();
  expect(box.state()).toMatchObject({ state: 'verified', changed: ['answer.txt', 'notes.txt'] });
});

test('the guard holds during the baseline, and a stop waits for it', async () => {
  const { box, finish } = await midBaseline();
  const reset = box.hook('pre-tool', { tool_name: 'Bash', tool_input: { command: 'git reset --hard' } });
  const stop = box.startHook('stop');
  await finish();
  expect(reset.stdout).toContain('deny');
  expect((await stop.done).reason).toContain('FAIL: expected right');
  expect(box.state().baseline.passed).toBe(false);
});

test('a session whose arming was killed is gated', async () => {
  const { box, child, finish } = await midBaseline();
  child.kill('SIGKILL');
  await finish();
  expect(box.stop().reason).toContain('FAIL: expected right');
});

test("a formatter's edit during a green baseline is not work", () => {
  const box = installed({ 'a.js': 'x = 1\n', 'format.js': "require('fs').writeFileSync('a.js', 'x = 1;')" });
  box.arm('node format.js');
  expect(box.stop().reason).toContain('no file has changed');
});

test("a baseline that finds no runner gives the session's earlier run its place back", () => {
  const box = installed({ ...countedCheck, 'wrapper.sh': 'no-such-runner\n' });
  box.arm(CHECK);
  box.write(fix);
  box.stop();
  const before = box.cli(['status', '--report', '--json']).json;
  expect(() => box.arm('sh wrapper.sh')).toThrow('runner is missing');
  expect(box.cli(['status', '--report', '--json']).json).toEqual(before);
  expect(box.cli(['status', '--json']).json.runs).toHaveLength(1);
});

test('a slow check says that it still runs, until it ends', async () => {
  vi.useFakeTimers();
  const lines = [];
  reportProgressTo((line) => lines.push(line));
  const check = withProgress(new Promise((resolve) => setTimeout(resolve, 40_000)));
  await vi.advanceTimersByTimeAsync(120_000);
  await check;
  vi.useRealTimers();
  expect(lines).toEqual(['The check is still running (15s).', 'The check is still running (30s).']);
});
