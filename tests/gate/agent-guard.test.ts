import { describe, expect, test } from 'vitest';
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
  expect(call(shell, discard)).toBe('deny');
  expect(call(...edit(box))).toBe('deny');
  expect(call(shell, { command: 'ls' })).toBe(undefined);
  expect(call(shell, discard, 'other')).toBe(undefined);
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
  expect(refuses({ ...settings, model: 'x' })).toBe(false);
  expect(refuses({ ...settings, disableAllHooks: true })).toBe(true);
  expect(refuses({})).toBe(true);
  expect(refuses('{,')).toBe(true);
});

describe('during a run', () => {
  function armed(before = {}, check = 'true', hosts = 'claude') {
    const box = installed({ '.gitignore': 'store/\n*.db\n', 'a.js': 'a\n', 'b.js': 'b\n' }, { hosts });
    box.write(before);
    box.arm(check, ['--no-baseline']);
    const refuses = (command, more = {}) => {
      const payload = { tool_name: 'Bash', tool_input: { command }, ...more };
      const { reply } = box.hook('pre-tool', payload, { host: hosts });
      box.hook('post-tool', { ...payload, tool_response: {} }, { host: hosts });
      return reply.hookSpecificOutput?.permissionDecision === 'deny';
    };
    const agent = (command, changes) => {
      const payload = { tool_name: 'Bash', tool_input: { command } };
      box.hook('pre-tool', payload);
      box.write(changes);
      box.hook('post-tool', { ...payload, tool_response: {} });
    };
    return { box, refuses, agent };
  }

  test('the agent may remove what the run made, and nothing older or a person’s', () => {
    const { box, refuses, agent } = armed({ 'store/old.csv': '1' });
    agent('./seed', { 'store/new.csv': '1', 'dev.db': '1', 'scripts/try.js': '1' });
    agent('sed -i s/1/2/ store/old.csv', { 'store/old.csv': null, './store/old.csv': '2' });
    box.write({ 'idea.txt': 'mine' });
    expect(refuses('rm -r store/new.csv dev.db scripts')).toBe(false);
    expect(refuses('rm -r store')).toBe(true);
    expect(refuses('rm idea.txt')).toBe(true);
  });

  test('the agent may restore a file only if every change in it is its own', () => {
    const { box, refuses, agent } = armed({ 'b.js': 'mine\n' });
    agent('sed -i s/$/x/ a.js b.js', { 'a.js': 'ax\n', 'b.js': 'minex\n' });
    expect(refuses('git restore a.js')).toBe(false);
    expect(refuses('git restore b.js')).toBe(true);
    box.write({ 'a.js': 'ax, and mine\n' });
    expect(refuses('git restore a.js')).toBe(true);
  });

  test('a check may remove the data that it made at the last stop', () => {
    const { box } = armed({}, 'rm -rf store; mkdir store; echo 1 > store/rows.csv; grep -q fixed a.js');
    box.stop();
    box.write({ 'a.js': 'fixed\n' });
    box.stop();
    expect(box.state().state).toBe('verified');
  });

  test('the PowerShell tool is guarded', () => {
    const { refuses } = armed({ 'store/old.csv': '1' });
    expect(refuses('Remove-Item store -Recurse', { tool_name: 'PowerShell' })).toBe(true);
    expect(refuses('if ($a) { npm test }', { tool_name: 'PowerShell' })).toBe(false);
  });

  test('a Codex command is judged in the folder and with the terminal that its transcript gives', () => {
    const { box, refuses } = armed({ 'store/rows/old.csv': '1' }, 'true', 'codex');
    const recorded = (args) => {
      const payload = { type: 'function_call', call_id: 'c1', arguments: JSON.stringify(args) };
      box.write({ '../rollout.jsonl': `${JSON.stringify({ payload })}\n` });
      return refuses(args.cmd, { tool_use_id: 'c1', transcript_path: box.path('../rollout.jsonl') });
    };
    expect(recorded({ cmd: 'rm -r rows', workdir: 'store' })).toBe(true);
    expect(recorded({ cmd: 'rm -r rows' })).toBe(false);
    expect(recorded({ cmd: 'bash', tty: true })).toBe(true);
    expect(recorded({ cmd: 'bash' })).toBe(false);
  });
});
