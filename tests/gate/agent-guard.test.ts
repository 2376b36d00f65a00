import { expect, test } from 'vitest';
import { CHECK, countedCheck, installed } from '../support/installed.ts';

const state = '.realcheck/runs/s1.state.json';
const CALLS = {
  claude: { shell: 'Bash', edit: (box) => ['Write', { file_path: box.path(state), content: '{}' }] },
  codex: {
    shell: 'Bash',
    edit: () => ['apply_patch', { command: `*** Begin Patch\n*** Delete File: ${state}\n*** End Patch\n` }],
  },
  gemini: {
    shell: 'run_shell_command',
    edit: () => ['replace', { file_path: state, old_string: 'a', new_string: 'b' }],
  },
};

test.each(Object.entries(CALLS))('on %s the guard refuses during a run only, and audits', (host, { shell, edit }) => {
  const box = installed(countedCheck, { hosts: host });
  const call = (tool_name, tool_input, session_id = 's1') => {
    const { reply } = box.hook('pre-tool', { tool_name, tool_input, session_id }, { host });
    return host === 'gemini' ? reply.decision : reply.hookSpecificOutput?.permissionDecision;
  };
  const discard = { command: 'git reset --hard' };
  expect(call(shell, discard)).toBeUndefined();
  box.arm(CHECK, ['--no-baseline']);
  expect([call(shell, discard), call(...edit(box))]).toEqual(['deny', 'deny']);
  expect([call(shell, { command: 'ls' }), call(shell, discard, 'other')]).toEqual([undefined, undefined]);
  const rows = box.events().filter((row) => row.argsPreview === discard.command);
  expect(rows.map((row) => row.type)).toEqual(['agent.tool_call', 'agent.approval', 'rejection']);
});

test('a settings change that would silence the hooks is refused during a run', () => {
  const box = installed(countedCheck);
  box.arm(CHECK, ['--no-baseline']);
  const file = '.claude/settings.local.json';
  const settings = JSON.parse(box.read(file));
  const refuses = (content) => {
    box.write({ [file]: content });
    return box.hook('config-change', { source: 'local_settings', file_path: box.path(file) }).blocked;
  };
  expect([{ ...settings, model: 'x' }, { ...settings, disableAllHooks: true }, {}, '{,'].map(refuses)).toEqual([
    false,
    true,
    true,
    true,
  ]);
});
