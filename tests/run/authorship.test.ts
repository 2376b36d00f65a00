import fs from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { projectAt } from '../../src/project/paths.ts';
import { changedByOthers, readAuthorship } from '../../src/run/changes/authorship.ts';
import { callLogPath, readCallLog } from '../../src/run/changes/call-log.ts';
import { installed } from '../support/installed.ts';

function armed(files = {}, check = 'true', hosts = 'claude') {
  const box = installed({ 'a.txt': 'a\n', 'b.txt': 'b\n', 'lib/c.txt': 'c\n', ...files }, { hosts });
  box.arm(check, ['--no-baseline']);
  let calls = 0;
  const call = (tool_name, tool_input, changes, { ends = true, tool_response = {} } = {}) => {
    const payload = { tool_name, tool_input, tool_use_id: `call${calls++}` };
    box.hook('pre-tool', payload, { host: hosts });
    box.write(changes);
    if (ends) box.hook('post-tool', { ...payload, tool_response }, { host: hosts });
  };
  return Object.assign(box, {
    call,
    shell: (command, changes = {}, options = {}) => call('Bash', { command }, changes, options),
    edit: (file) => call('Write', { file_path: box.path(file), content: 'agent\n' }, { [file]: 'agent\n' }),
    async person(changes) {
      await sleep(30);
      box.write(changes);
      await sleep(30);
    },
    author: (file) => readAuthorship(projectAt(box.dir), box.state())(box.path(file)),
  });
}

test('a change between tool calls is by others, and stays so after the agent edits that file', async () => {
  const box = armed();
  const others = () => changedByOthers(projectAt(box.dir), box.state(), [box.path('a.txt'), box.path('b.txt')]);
  await box.person({ 'b.txt': 'mine\n' });
  expect(others(), 'no call was seen yet').toEqual([]);
  box.edit('a.txt');
  expect(others()).toEqual([box.path('b.txt')]);
  box.edit('b.txt');
  expect(others()).toEqual([box.path('b.txt')]);
  expect(box.author('lib/c.txt')).toBe('nobody');
});

test("a command's change is the agent's only if it names the file or rewrites many", async () => {
  const box = armed();
  box.shell('echo x >> a.txt; ./tool', { 'a.txt': 'x\n', 'b.txt': 'x\n' });
  expect(box.author('a.txt')).toBe('agent');
  expect(box.author('b.txt')).toBe('unsure');
  await box.person({ 'a.txt': 'mine\n' });
  box.shell('npx prettier --write .', { 'a.txt': 'Mine\n', 'lib/c.txt': 'C\n' });
  expect(box.author('lib/c.txt')).toBe('agent');
  expect(box.author('a.txt')).toBe('others');
});

test('a person may have saved a file during a slow command that names it', () => {
  const box = armed();
  box.shell('npm install; run-tests a.txt', { 'a.txt': 'x\n', 'package-lock.json': '{}' });
  const [start, end] = readCallLog(projectAt(box.dir), box.state().id);
  const slow = [start, { ...end, at: end.at + 60_000 }].map((row) => JSON.stringify(row));
  box.write({ [callLogPath(projectAt(box.dir), box.state().id)]: slow.join('\n') });
  expect(box.author('a.txt')).toBe('unsure');
  expect(box.author('package-lock.json')).toBe('agent');
});

test('a deletion is told apart too', async () => {
  const box = armed({ 'lib/old/d.txt': 'd' });
  box.shell('rm -r lib/old', { 'lib/old': null });
  await box.person({ 'a.txt': null });
  expect(box.author('lib/old/d.txt')).toBe('agent');
  expect(box.author('a.txt')).toBe('others');
});

test("a person's deletion stays theirs after a command that rewrites many files", async () => {
  const box = armed();
  await box.person({ 'lib/c.txt': null });
  box.shell('npx prettier --write .', { 'a.txt': 'x\n' });
  expect(box.author('lib/c.txt')).toBe('others');
});

test("a person's deletion stays theirs after the agent writes a new file beside it", async () => {
  const box = armed();
  await box.person({ 'b.txt': null });
  box.edit('new.txt');
  expect(box.author('b.txt')).toBe('others');
});

test("the files of a renamed folder are its mover's", async () => {
  const box = armed({ 'etc/e.txt': 'e' });
  const call = { tool_name: 'Bash', tool_input: { command: 'mv etc conf' }, tool_use_id: 'move' };
  box.hook('pre-tool', call);
  fs.renameSync(box.path('etc'), box.path('conf'));
  box.hook('post-tool', { ...call, tool_response: {} });
  await sleep(30);
  fs.renameSync(box.path('lib'), box.path('core'));
  const moved = [box.path('conf/e.txt'), box.path('core/c.txt')];
  expect(changedByOthers(projectAt(box.dir), box.state(), moved)).toEqual([box.path('core/c.txt')]);
});

test('a denied call and a subagent hide no later edit, but a background command may have made it', async () => {
  const box = armed();
  box.shell('./denied', {}, { ends: false });
  box.edit('a.txt');
  box.call('Agent', { prompt: 'Look around' }, {}, { ends: false });
  await box.person({ 'b.txt': 'mine\n' });
  box.shell('./generate', {}, { tool_response: { backgroundTaskId: 'b1' } });
  await box.person({ 'lib/c.txt': 'generated\n' });
  expect(box.author('b.txt')).toBe('others');
  expect(box.author('lib/c.txt')).toBe('unsure');
});

test("Codex's command may outlive later calls", async () => {
  const box = armed({}, 'true', 'codex');
  box.shell('./slow', {}, { ends: false });
  box.shell('ls');
  await box.person({ 'a.txt': 'generated\n' });
  expect(box.author('a.txt')).toBe('unsure');
});

test("the project's formatter hook and the check are not others", async () => {
  const hooks = { PostToolUse: [{ hooks: [{ type: 'command', command: 'fmt-edited' }] }] };
  const box = armed({ '.claude/settings.json': { hooks } }, 'echo formatted >> b.txt; false');
  box.edit('a.txt');
  await box.person({ 'a.txt': 'Agent\n' });
  box.shell('ls');
  box.stop();
  expect(box.author('a.txt')).toBe('agent');
  expect(box.author('b.txt')).toBe('unsure');
});

test("the log goes when the session's next run takes its place", () => {
  const box = armed();
  box.edit('a.txt');
  const log = `.realcheck/runs/${box.state().id}.calls.jsonl`;
  expect(box.exists(log)).toBe(true);
  box.cli(['cancel', '--session', 's1']);
  box.arm('true', ['--no-baseline']);
  expect(box.exists(log)).toBe(false);
});
