import { expect, test } from 'vitest';
import { hostBox } from './support/host-box.ts';
import { say, writeFile } from './support/turns.ts';

// With no run the launcher exits without reading its stdin. This is far more than a pipe holds.
const LARGE = Array.from({ length: 30_000 }, (_, line) => `line ${line}\n`).join('');

async function reportOf(host, turns, args) {
  const box = await hostBox(host);
  box.model.script(...turns);
  const { status, stdout, stderr } = await box.agent('Write it', { args });
  expect(status).toBe(0);
  expect(stdout + stderr).not.toMatch(/EPIPE|broken pipe/i);
  return { stdout, stderr };
}

test('Claude Code sees no fault in hooks that leave a large payload unread', async () => {
  const args = ['--output-format', 'stream-json', '--verbose', '--include-hook-events'];
  const { stdout } = await reportOf('claude', [writeFile('large.txt', LARGE), say(LARGE)], args);
  const rows = stdout
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));
  const hooks = rows.filter(({ subtype }) => subtype === 'hook_response');
  expect(hooks.map((hook) => hook.hook_event)).toEqual(expect.arrayContaining(['PreToolUse', 'PostToolUse', 'Stop']));
  for (const hook of hooks) expect(hook).toMatchObject({ outcome: 'success', stderr: '' });
});

test('nor does Codex', async () => {
  const { stderr } = await reportOf('codex', [writeFile('large.txt', LARGE), say(LARGE)], []);
  for (const event of ['PreToolUse', 'PostToolUse', 'Stop']) expect(stderr).toContain(`hook: ${event} Completed`);
});

// Its tool hooks read their stdin, and a write of this size stalls the client even with no hooks.
test('nor does Gemini CLI', async () => {
  const { stderr } = await reportOf('gemini', [say(LARGE)], ['--debug']);
  expect(stderr).toContain('Hook execution for AfterAgent: 1 hooks executed successfully');
});
