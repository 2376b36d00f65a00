import fs from 'node:fs';
import { expect, test } from 'vitest';
import { listDir } from '../../src/system/files.ts';
import { installed } from '../support/installed.ts';
import { until } from '../support/sandbox.ts';
import { linesOf, rejected } from './support.ts';

const COMMAND = 'node src/calc/run.js';
const RED = 'not ok 1 - adds\nAssertionError: expected 3 to be 4';

/** A fresh journal row keeps session start from starting a pass. */
function project(hosts = 'claude') {
  const box = installed({ 'src/calc/run.js': '' }, { hosts });
  box.write({ '.realcheck/journal.jsonl': linesOf([{ type: 'selfimprove' }]) });
  const context = (result) => result.reply.hookSpecificOutput?.additionalContext ?? '';
  const bash = (command) => ({ tool_name: 'Bash', tool_input: { command } });
  return Object.assign(box, {
    context,
    bash,
    fail: (command = COMMAND, error = 'TypeError: no add', more = {}, options = {}) =>
      context(box.hook('tool-failure', { ...bash(command), error: `Exit code 1\n${error}`, ...more }, options)),
    succeed: (command, more) => box.hook('post-tool', { ...bash(command), tool_response: { stdout: '' }, ...more }),
    begin: (session_id, options) => context(box.hook('session-start', { session_id, source: 'startup' }, options)),
    markers: () => ['watch', 'news'].flatMap((folder) => listDir(box.path('.realcheck', folder)).map(() => folder)),
    types: () => box.events().map(({ type }) => type),
  });
}

test('the third identical failure is answered with a lesson, which new sessions get until the command passes', () => {
  const box = project();
  expect(box.fail()).toBe('');
  expect(box.fail()).toBe('');
  const lesson = box.fail();
  expect(lesson).toMatch(
    /^\[learned\] `node src\/calc\/run.js` failed 3 times in module `(src\/)?calc` with `TypeError: no add`.*Fix.*realcheck ship/m,
  );
  expect(box.markers()).toEqual(['watch']);
  expect(box.begin('s2')).toBe(lesson);
  expect(box.fail()).toBe('');
  box.succeed(COMMAND, { tool_input: { command: COMMAND, run_in_background: true } });
  expect(box.begin('s3')).toContain('failed 4 times');
  box.succeed(COMMAND);
  expect(box.begin('s4')).toBe('');
  expect(box.markers()).toEqual([]);
  expect(box.fail()).toContain('recurred');
});

test('a search with no match leaves no marker, and a success outside a run is not recorded', () => {
  const box = project();
  box.fail('grep -r needle .', '');
  box.succeed('ls');
  expect(box.markers()).toEqual([]);
  expect(box.types()).toEqual(['agent.tool_result']);
});

test('a red test is no lesson while its source changes, by a tool or unseen; what the check writes is no change', () => {
  const box = project();
  const red = () => {
    box.write({ 'report.xml': String(Math.random()) });
    return box.fail('npm test', RED);
  };
  const told = [red(), red()];
  box.hook('post-tool', { tool_name: 'Write', tool_input: { file_path: 'a.txt', content: '' }, tool_response: {} });
  told.push(red(), red());
  box.write({ 'src/calc/run.js': 'changed' });
  expect([...told, red(), red()].join('')).toBe('');
  expect(red()).toContain('[learned] `npm test`');
});

test('a lesson from a pass reaches the next prompt once, and then no marker is left', () => {
  const box = project();
  box.write({ '.realcheck/events.jsonl': linesOf([rejected('git push', { by: 'person' })]) });
  box.cli(['selfimprove']);
  expect(box.context(box.hook('prompt', { prompt: 'Go' }))).toContain('[learned] `git push` was rejected by the user');
  expect(box.markers()).toEqual([]);
});

test('with the loop off, failures are still audited but nothing is told or started', () => {
  const box = project();
  const options = { env: { REALCHECK_CLOSED_LOOP: 'false' } };
  box.fail();
  box.fail();
  box.write({ '.realcheck/journal.jsonl': null });
  expect(box.fail(undefined, undefined, {}, options)).toBe('');
  expect(box.begin('s2', options)).toBe('');
  expect(box.events().length).toBe(3);
  expect(box.markers()).toEqual([]);
  expect(box.exists('.realcheck/selfimprove.kicked')).toBe(false);
});

test('session start starts a pass when one is overdue, and only then', async () => {
  const box = project();
  box.write({ '.realcheck/events.jsonl': linesOf([rejected('git push')]) });
  box.begin('s1');
  expect(box.exists('.realcheck/selfimprove.kicked')).toBe(false);
  expect(box.exists('.realcheck/signals')).toBe(false);
  box.write({ '.realcheck/journal.jsonl': linesOf([{ at: new Date(Date.now() - 7 * 3_600_000).toISOString() }]) });
  box.begin('s2');
  await until(() => box.exists('.realcheck/signals') && !box.exists('.realcheck/selfimprove.kicked'));
});

test("the host's decisions are written in both shapes", () => {
  const box = project();
  const ask = (command) => box.hook('permission', { hook_event_name: 'PermissionRequest', ...box.bash(command) });
  expect(ask('make yes').stdout).toBe('');
  ask('make no');
  box.succeed('make yes');
  box.hook('prompt', { prompt: 'Not that' });
  box.hook('permission', { hook_event_name: 'PermissionDenied', ...box.bash('make denied'), reason: 'Risky' });
  box.fail('make slow', '', { is_interrupt: true });
  const decisions = box.events().filter(({ decision }) => decision);
  expect(
    decisions.map(({ type, decision, argsPreview, sessionId, tool }) => [type, decision, argsPreview, sessionId, tool]),
  ).toEqual(
    [
      ['approval', 'make yes'],
      ['rejection', 'make no'],
      ['rejection', 'make denied'],
      ['abort', 'make slow'],
    ].flatMap(([decision, command]) =>
      ['agent.approval', decision].map((type) => [type, decision, command, 's1', 'Bash']),
    ),
  );
  expect(box.markers()).toEqual([]);
});

test("Codex's exit code comes from its transcript, and without one nothing is assumed", () => {
  const box = project('codex');
  const item = (id, exit_code, aggregated_output) => ({
    type: 'event_msg',
    payload: { item: { type: 'CommandExecution', id, aggregated_output, exit_code } },
  });
  box.write({ '../rollout.jsonl': linesOf([item('call_1', 3, 'x'.repeat(300_000)), item('call_2', 0, ''), '{"torn']) });
  for (const tool_use_id of ['call_2', 'call_1', 'call_9']) {
    const payload = {
      ...box.bash('make'),
      tool_use_id,
      tool_response: 'Error: no',
      transcript_path: box.path('../rollout.jsonl'),
    };
    box.hook('post-tool', payload, { host: 'codex' });
  }
  expect(box.events()).toMatchObject([{ ok: false, exitCode: 3, error: 'Error: no' }, { ok: null }]);
});

test('a token in a failed command appears nowhere under .realcheck', () => {
  const box = project();
  const secrets = [`ghp_${'a1B2c3'.repeat(6)}`, 'plain-words-from-env'];
  const command = `curl -u me:${secrets[0]} -d ${secrets[1]} ${'x'.repeat(420)} ${secrets[0]}`;
  const error = `${'noise\n'.repeat(400)}Error: bad ${secrets[0].replace('B', '\u001b[1mB')} ${secrets[1]}`;
  const told = [1, 2, 3].map(() => box.fail(command, error, {}, { env: { DEPLOY_TOKEN: secrets[1] } }));
  box.hook('permission', { hook_event_name: 'PermissionRequest', ...box.bash(`echo ${secrets[0]}`) });
  box.cli(['selfimprove']);
  expect(told[2]).toContain('[learned]');
  expect(box.exec('grep', ['-rlE', `a1B2c3|${secrets[1]}`, '.realcheck'])).toMatchObject({ status: 1, stdout: '' });
});

test('a disk that takes no writes breaks no hook, and earlier lessons are still told', () => {
  const box = project();
  for (const _ of [1, 2, 3]) box.fail();
  for (const name of ['events.jsonl', 'lessons.lock']) {
    box.write({ [`.realcheck/${name}`]: null });
    fs.mkdirSync(box.path('.realcheck', name));
  }
  expect(box.hook('tool-failure', { ...box.bash('make'), error: 'no' })).toMatchObject({ status: 0, stdout: '' });
  expect(box.begin('s2')).toContain('[learned]');
});
