import { expect, test } from 'vitest';
import { sandbox } from '../support/sandbox.ts';
import { withFakeClient } from './fake-client.ts';

test('without hooks it gates from outside, resumes with the failure, and says so', () => {
  const box = withFakeClient('init; say Done; spent 1000 0.5', 'init; tool "make it"; fix; say Fixed; spent 2500 1.25');
  const goal = '/clear "a" $(touch pwned) `b`\n---\n🙂';
  const caller = { CLAUDECODE: '1', CLAUDE_CODE_SESSION_ID: 'outer', CODEX_THREAD_ID: 'outer' };
  const { status, stdout, stderr } = box.run(['--goal', goal], { env: caller });
  expect(status, stderr).toBe(0);
  expect(stdout).toMatch(/^# realcheck: verified/);
  expect(stdout).toContain('2,500 tokens in, 7 tokens out, $1.25');
  expect(stdout).toContain('No hook fired');
  expect(stderr).toContain('claude --permission-mode acceptEdits --allowedTools Bash');
  expect(stderr).toMatch(/^[\d:]{8} \$ make it$/m);
  expect(stderr).not.toContain('\x1b');

  const [{ session }] = box.runs();
  expect(box.seen('args-1')).toContain(`--session-id ${session}`);
  expect(box.seen('args-2')).toContain(`--resume ${session}`);
  expect(box.seen('prompt-1')).toContain(`\n${goal}\n`);
  expect(box.seen('prompt-2')).toContain('state is wrong');
  expect(box.seen('env-1')).not.toMatch(/outer|CLAUDECODE/);
  expect(box.exists('pwned')).toBe(false);
});

test('a client that crashes at every start is bounded by the limits', () => {
  const box = withFakeClient('init; kill -9 $$');
  const { status, json } = box.run(['--max-iterations', '2', '--json']);
  expect(status).toBe(1);
  expect(json.state).toBe('expired');
  expect(box.seen('count')).toBe('3');
  expect(json.notes.join()).toContain('was killed by SIGKILL');
});

test('the promise is read from the last message in the stream', () => {
  const box = withFakeClient('init; fix; say Soon', String.raw`init; say 'Done.\n<promise>OK</promise>'`);
  const { json } = box.run(['--completion-promise', 'OK', '--json']);
  expect(json.state).toBe('verified');
  expect(json.iteration).toBe(1);
});

test('a limit that outlasts --wait-on-limit leaves a run that --run resumes', () => {
  const resetsAt = Math.round(Date.now() / 1000) + 7 * 3600;
  const limit = JSON.stringify({ type: 'rate_limit_event', rate_limit_info: { status: 'rejected', resetsAt } });
  const box = withFakeClient(`init; line '${limit}'; fail 429`, 'init; fix; say Done');
  const first = box.run();
  const [{ id, session, state }] = box.runs();
  expect(first.status).toBe(1);
  expect(state).toBe('interrupted');
  expect(box.seen('count')).toBe('1');
  expect(first.stdout).toContain(`realcheck run --run ${id}`);
  expect(box.run(['--session', session]).stderr).toContain('already has a run');
  expect(box.run(['--run', id]).stderr).toContain('Leave out the arming flags');
  expect(box.cli(['run', '--run', id]).status).toBe(0);
  expect(box.seen('args-2')).toContain(`--resume ${session}`);
  expect(box.cli(['run', '--session', session])).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('has ended'),
  });
});

test('a session that the client has lost is replaced, with the goal and the counters kept', () => {
  const box = withFakeClient('init; say Done', 'exit 1', 'init; fix; say Done');
  expect(box.run(['--goal', 'Mend it']).status).toBe(0);
  const runs = box.runs();
  expect(runs).toMatchObject([{ state: 'verified', iteration: 1 }]);
  expect(box.seen('args-3')).toContain(`--session-id ${runs[0].session}`);
  expect(box.seen('args-1')).not.toContain(runs[0].session);
  expect(box.seen('prompt-3')).toMatch(/Mend it[\s\S]*state is wrong/);
});

test('a mistyped argument does not cost a resumed run its session', () => {
  const box = withFakeClient('init; fail 429', 'echo "unknown option" >&2; exit 1');
  const { session } = box.run(['--wait-on-limit', '0', '--json']).json;
  expect(box.cli(['run', '--session', session, '--', '--modle']).status).toBe(2);
  expect(box.runs()).toMatchObject([{ session, state: 'interrupted' }]);
});

test('a long goal is given in full once, and by its file after that', () => {
  const goal = 'Do this. '.repeat(10_000).trim();
  const box = withFakeClient('init; say Done', 'init; fix; say Done');
  expect(box.run(['--goal', goal]).status).toBe(0);
  expect(box.seen('prompt-1')).toContain(goal);
  expect(box.seen('prompt-2').length).toBeLessThan(3000);
  expect(box.read(box.seen('prompt-2').match(/Read it in (.*)\./)[1])).toContain(goal);
});

test("the user's spending cap is not topped up by starting again", () => {
  const result = JSON.stringify({
    type: 'result',
    subtype: 'error_max_budget_usd',
    errors: ['Reached maximum budget'],
  });
  const box = withFakeClient(`init; say Hm; line '${result}'; exit 1`);
  const { json } = box.run(['--json', '--', '--max-budget-usd', '1']);
  expect(json.state).toBe('interrupted');
  expect(box.seen('count')).toBe('1');
  expect(json.why).toContain('Reached maximum budget');
});

test('no secret reaches the progress lines or the report', () => {
  const secret = ['s3cr3t', 'Zq81LmPw7Xv2Kd'].join('-');
  const box = withFakeClient('init; tool "curl $DEPLOY_TOKEN"; say "$DEPLOY_TOKEN"; echo "$DEPLOY_TOKEN" >&2; exit 3');
  const { stdout, stderr } = box.run(['--max-iterations', '1'], { env: { DEPLOY_TOKEN: secret } });
  expect(stderr).toContain('$ curl');
  expect(stdout + stderr).not.toContain(secret);
});

test('a run whose files are deleted is not verified', () => {
  const box = withFakeClient('init; sleep 0.3; fix; mv .realcheck "$HOME/moved"; say Done');
  const { status, stdout } = box.run();
  expect(status).toBe(1);
  expect(stdout).toContain('were deleted or damaged');
});

test.each([
  ['logged out', 'init; fail 401', 'claude auth login'],
  ['refusing its flags', 'echo "unknown option" >&2; exit 1', 'unknown option'],
])('a client that is %s exits 2 and leaves no run', (_, start, fix) => {
  const box = withFakeClient(start);
  const { status, stdout, stderr } = box.run();
  expect(status).toBe(2);
  expect(stdout).toBe('');
  expect(box.runs()).toEqual([]);
  expect(stderr).toContain(fix);
});

test.each([
  [['--host', 'codex'], 'npm install -g @openai/codex'],
  [['--host', 'cursor'], 'claude, codex, gemini'],
  [['--wait-on-limit', '5'], 'a duration with a unit'],
  [['fix', 'it'], 'Give the goal with --goal'],
  [['--', '--output-format=json'], '--output-format cannot be passed'],
])('%j exits 2 and changes nothing', (flags, fix) => {
  const box = sandbox({}, { git: false });
  const { status, stderr } = box.cli(['run', '--verification-command', 'false', ...flags], { env: { PATH: box.dir } });
  expect(status).toBe(2);
  expect(box.exists('.realcheck')).toBe(false);
  expect(stderr).toContain(fix);
});

test.each([
  [0, 'true'],
  [1, 'false'],
])('with --ship it exits %i if the pre-commit hook is `%s`', (status, hook) => {
  const box = withFakeClient('init; fix; say Done');
  box.write({ '.git/hooks/pre-commit': `#!/bin/sh\n${hook}\n` });
  const result = box.run(['--ship', '--max-iterations', '1', '--json']);
  expect(result.json.state).toBe('verified');
  expect(result.status).toBe(status);
});
