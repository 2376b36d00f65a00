import fc from 'fast-check';
import { expect, test } from 'vitest';
import { patchEdits } from '../../src/hosts/codex/patch.ts';
import { callingAgents, HOSTS } from '../../src/hosts/index.ts';

const read = (host, payload) => HOSTS[host].readEvent({ session_id: 's', cwd: '/p', ...payload });

test("each host's failed command is read as far as the host reports it", () => {
  const call = (tool_name) => ({ tool_name, tool_input: { command: 'make' } });
  const llmContent = 'Output: Exit Code: 0\nExit Code: 0\nExit Code: 2\nProcess Group PGID: 1';
  const events = [
    read('claude', { ...call('Bash'), hook_event_name: 'PostToolUseFailure', error: 'Exit code 2\nboom' }),
    read('gemini', { ...call('run_shell_command'), tool_response: { llmContent, returnDisplay: 'boom' } }),
    read('codex', { ...call('Bash'), tool_response: 'boom' }),
  ];
  expect(events).toMatchObject(
    [2, 2, null].map((exitCode) => ({
      tool: { shell: { command: 'make', cwd: '/p' } },
      result: { exitCode, failed: exitCode && true, output: 'boom' },
    })),
  );
});

test('a field of any type in a payload is no error', () => {
  const keys = 'tool_name tool_input tool_response cwd error background_tasks prompt_response hook_event_name'.split(
    ' ',
  );
  const value = fc.oneof(
    fc.jsonValue(),
    fc.constantFrom('Bash', 'Write', 'apply_patch', 'replace', 'run_shell_command', 'PostToolUseFailure'),
  );
  fc.assert(
    fc.property(
      fc.constantFrom(...Object.keys(HOSTS)),
      fc.dictionary(fc.constantFrom(...keys), value),
      (host, payload) => {
        expect(read(host, payload)).toMatchObject({ session: 's', message: expect.any(String) });
      },
    ),
    { numRuns: 500 },
  );
});

test('a patch gives its additions, hunks, moves and deletions', () => {
  const patch = `*** Begin Patch\n*** Update File: a\n@@ fn\n same\n-old\n+new\n@@\n+more\n*** End of File\n*** Update File: b\n*** Move to: c\n@@\n+x\n*** Delete File: ../d\n*** End Patch\n`;
  expect(patchEdits(patch, '/p')).toEqual([
    {
      path: '/p/a',
      kind: 'replace',
      replacements: [
        { from: 'same\nold', to: 'same\nnew' },
        { from: '', to: 'more' },
      ],
    },
    { path: '/p/b', kind: 'delete', moves: true },
    { path: '/p/c', kind: 'write', content: 'x' },
    { path: '/d', kind: 'delete' },
  ]);
  const line = fc.oneof(fc.string(), fc.constant('*** Delete File: x'));
  fc.assert(
    fc.property(fc.array(line, { minLength: 1 }), (lines) => {
      const added = `*** Begin Patch\n*** Add File: a\n${lines.map((text) => `+${text}\n`).join('')}*** End Patch`;
      expect(patchEdits(added, '/p')).toEqual([{ path: '/p/a', kind: 'write', content: `${lines.join('\n')}\n` }]);
    }),
  );
});

test("a person's shell has no agent, and nested agents are all seen", () => {
  expect(callingAgents({ GEMINI_API_KEY: 'x', CODEX_HOME: '/h' })).toEqual([]);
  expect(callingAgents({ CLAUDECODE: '1', CODEX_THREAD_ID: 'x', GEMINI_CLI: '1' })).toEqual([
    { host: 'claude', session: null },
    { host: 'codex', session: 'x' },
    { host: 'gemini', session: null },
  ]);
});
