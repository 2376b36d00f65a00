import fs from 'node:fs';
import { expect, test } from 'vitest';
import { CHECK, countedCheck, fix, installed } from '../support/installed.ts';

const asClaude = (session) => ({ env: { CLAUDECODE: '1', CLAUDE_CODE_SESSION_ID: session } });
const armArgs = ['setup-autonomous', '--goal', 'Fix it', '--verification-command', CHECK];

test('two sessions in one project do not affect each other', () => {
  const box = installed(countedCheck);
  box.arm(CHECK);
  expect(box.stop({ session_id: 's2' }).stdout).toBe('');
  expect(box.cli(['cancel'], asClaude('s2')).status).toBe(2);
  box.arm('test -f check.sh', ['--session', 's2', '--no-baseline']);
  expect(box.cli(['cancel']).stderr).toContain('Name one with --session');
  expect(box.stop({ session_id: 's2' }).notice).toContain('realcheck: verified');
  expect(box.state()).toMatchObject({ state: 'active', iteration: 0 });
  expect(box.stop().blocked).toBe(true);
});

test('the same hook firing twice at once runs one check and spends one iteration', async () => {
  const box = installed({ ...countedCheck, 'slow.sh': 'sleep 1.5; sh check.sh\n' });
  box.arm('sh slow.sh', ['--no-baseline']);
  const replies = await Promise.all([box.startHook('stop').done, box.startHook('stop').done]);
  expect(replies.map((reply) => reply.blocked)).toEqual([true, true]);
  expect(box.checksRun()).toBe(1);
  expect(box.state().iteration).toBe(1);
});

test('an agent arms for its own session, but only once a hook has fired', () => {
  const box = installed(countedCheck);
  expect(box.cli(armArgs, asClaude('s7'))).toMatchObject({ status: 2, stderr: expect.stringContaining('ever fired') });
  box.hook('session-start', { session_id: 's7', source: 'startup' });
  expect(box.cli(armArgs, asClaude('s8')).stderr).toContain('No hook of claude has fired in this session');
  box.hook('pre-tool', { session_id: 's8' }, asClaude('s8'));
  expect(box.cli(armArgs, asClaude('s8')).stdout).toContain('Armed for session s8');
  expect(box.cli(armArgs, asClaude('s7')).stdout).toContain('Armed for session s7');
  expect(box.cli(armArgs, asClaude('s7')).stderr).toContain('already has a run');
  expect(box.cli(['status']).stdout).toMatch(/A hook last fired: claude/);
});

test('a Codex subagent arms for the session that its hooks name', () => {
  const box = installed(countedCheck, { hosts: 'codex' });
  box.hook('session-start', { source: 'startup' }, { host: 'codex' });
  box.cli(armArgs, { env: { CODEX_SESSION_ID: 's1', CODEX_THREAD_ID: 'child' } });
  expect(box.stop({}, { host: 'codex' }).blocked).toBe(true);
});

test("Gemini's shell gets its session from the tool hook", () => {
  const box = installed(countedCheck, { hosts: 'gemini' });
  const command = `.realcheck/bin/realcheck setup-autonomous --verification-command '${CHECK}'`;
  const call = { session_id: 'g1', tool_name: 'run_shell_command', tool_input: { command } };
  const { reply } = box.hook('pre-tool', call, { host: 'gemini' });
  box.exec('bash', ['-c', reply.hookSpecificOutput.tool_input.command], { env: { GEMINI_CLI: '1' } });
  expect(box.state('g1')).toMatchObject({ state: 'active', host: 'gemini' });
});

test('a pending run is taken by a session that starts, never by one that stops or resumes', () => {
  const box = installed(countedCheck);
  expect(box.cli(armArgs).stdout).toContain('pending');
  expect(box.stop().stdout).toBe('');
  expect(box.hook('session-start', { source: 'resume' }).stdout).toBe('');
  expect(box.hook('session-start', { session_id: 's2', source: 'startup' }).stdout).toContain('Fix it');
  expect(box.hook('session-start', { session_id: 's3', source: 'startup' }).stdout).toBe('');
  expect(box.stop({ session_id: 's2' }).blocked).toBe(true);
  expect(box.cli(['status', '--json']).json.runs).toMatchObject([{ session: 's2', state: 'active' }]);
});

test('the recorded directory is checked wherever the agent has gone; when it is gone, three blocks say so', () => {
  const box = installed({ 'app/check.sh': countedCheck['check.sh'], 'app/answer.txt': 'wrong\n', 'docs/a.md': '' });
  box.arm(CHECK, ['--verification-cwd', 'app']);
  expect(box.stop({}, { cwd: 'docs' }).reason).toContain('FAIL: expected right');
  expect(box.stop({}, { cwd: 'docs', host: 'codex' }).reason).toContain('FAIL: expected right');
  box.write({ app: null });
  for (let stop = 0; stop < 3; stop++) expect(box.stop().reason).toContain(`${box.path('app')} is gone`);
  expect(box.stop().notice).toContain('not verified');
});

test('a run armed in a worktree is checked there by the hooks of the main checkout', () => {
  const box = installed(countedCheck);
  box.git('worktree', 'add', '-q', '../linked');
  box.arm(CHECK, [], { cwd: '../linked' });
  expect(box.exists('../linked/.realcheck/bin/realcheck')).toBe(true);
  box.write(fix);
  expect(box.stop().reason).toContain('FAIL: expected right');
  expect(box.cli(['status', '--json']).json.runs).toMatchObject([{ cwd: box.path('../linked'), iteration: 1 }]);

  fs.rmSync(box.path('../linked'), { recursive: true });
  expect(box.stop().reason).toContain('is gone');
  expect(box.stop().reason).toContain('is gone');
  expect(box.state().state).toBe('active');
});

test('awkward text is kept byte for byte and never evaluated, in an awkward path', () => {
  const box = installed({}, { name: `it's a "prôject" $HOME` });
  const goal = `---js\n{x: require('fs').writeFileSync('pwned', '')}\n---\n"a" 'b' $(touch pwned) \`touch pwned\` {{tasks}} $& 🎉\n- [x] Task`;
  const command = `test "$(printf '%s' '---\n"🎉"')" = "$(cat word)"`;
  box.cli(['setup-autonomous', '--session', 's1', '--goal', goal, '--verification-command', command, '--task', 'Task']);
  expect(box.cli(['status', '--json']).json.runs).toMatchObject([{ goal, verificationCommand: command }]);
  expect(box.read('.realcheck/runs/s1.md')).toContain(goal);
  expect(box.stop().reason).toContain('- [ ] Task');
  box.write({ word: '---\n"🎉"', '.realcheck/runs/s1.md': box.read('.realcheck/runs/s1.md').replace('[ ]', '[x]') });
  expect(box.stop().notice).toContain('realcheck: verified');
  expect(box.exists('pwned')).toBe(false);
});
