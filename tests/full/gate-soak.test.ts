import fs from 'node:fs';
import { expect, test } from 'vitest';
import { shellQuote } from '../../src/system/shell-quote.ts';
import { CHECK, countedCheck, fix, installed } from '../support/installed.ts';

test.each([['dash'], ['bash'], ['bash', '--posix'], ['busybox', 'sh']])(
  'the launcher gates a run under %s %s',
  (shell, ...flags) => {
    const box = installed(countedCheck, { hosts: 'claude,gemini', config: 'gate: { always: false }' });
    const hook = (event, payload, host = 'claude') => {
      const [, args, options] = box.hookCall(event, payload, { host });
      return box.exec(shell, [...flags, ...args], options);
    };
    for (const event of ['stop', 'prompt']) expect(hook(event)).toMatchObject({ status: 0, stdout: '', stderr: '' });
    const call = { tool_name: 'run_shell_command', tool_input: { command: 'realcheck status' } };
    expect(hook('pre-tool', call, 'gemini').stdout).toContain('REALCHECK_SESSION=s1');
    box.exec(shell, [
      ...flags,
      '.realcheck/bin/realcheck',
      'setup-autonomous',
      '--session',
      's1',
      '--verification-command',
      CHECK,
    ]);
    expect(hook('stop').json.decision).toBe('block');
    box.write(fix);
    expect(hook('stop').json.systemMessage).toContain('realcheck: verified');
  },
);

test('20 sessions at once in one project each get their own verdict', async () => {
  const box = installed();
  const sessions = Array.from({ length: 20 }, (_, index) => `s${index}`);
  await Promise.all(
    sessions.map(async (session, index) => {
      await box.startCli([
        'setup-autonomous',
        '--session',
        session,
        '--max-iterations',
        '2',
        '--verification-command',
        `test -f ../${session}`,
      ]).done;
      const stop = () => box.startHook('stop', { session_id: session }).done;
      expect((await stop()).reason).toContain(`test -f ../${session}\n`);
      if (index % 2) box.write({ [`../${session}`]: '' });
      await stop();
      await stop();
    }),
  );
  expect(sessions.map((session) => box.state(session).state)).toEqual(
    sessions.map((_, index) => (index % 2 ? 'verified' : 'expired')),
  );
  expect(box.events().filter((row) => row.type === 'gate.block')).toHaveLength(30);
});

test('one session of 2,000 stops counts each, and its files stay bounded', { timeout: 900_000 }, async () => {
  const box = installed(countedCheck);
  box.arm(CHECK, ['--max-iterations', '2000', '--completion-promise', 'DONE']);
  for (let stop = 1; stop <= 2000; stop++) {
    box.write({ 'answer.txt': `wrong ${stop}\n` });
    const last_assistant_message = stop % 8 ? 'Working.' : '<promise>DONE</promise>';
    expect((await box.startHook('stop', { last_assistant_message }).done).reason).toContain(`Blocked stop ${stop} of`);
  }
  expect(box.stop().notice).toContain('not verified (expired)');
  expect(fs.readdirSync(box.path('.realcheck/logs')).length).toBeLessThanOrEqual(200);
  expect(box.read('.realcheck/runs/s1.state.json').length).toBeLessThan(5000);
});

test.each([
  ['full', 'cat /dev/zero > .realcheck/filler', 'ENOSPC'],
  ['read-only', 'mount -o remount,ro .realcheck', 'EROFS'],
])('on a %s disk three stops are blocked with the cause, and the fourth is let go', (_, spoil, code) => {
  const box = installed(countedCheck);
  box.arm(CHECK);
  const [, [, command], options] = box.hookCall('stop');
  const script = `cp -a .realcheck ../saved && mount -t tmpfs -o size=32m none .realcheck && cp -a ../saved/. .realcheck || exit 9
    ${spoil}
    for stop in 1 2 3 4; do echo ${shellQuote(options.input)} | sh -c ${shellQuote(command)}; echo; done`;
  const { status, stdout } = box.exec('unshare', ['-rm', 'sh', '-c', script]);
  expect(status).toBe(0);
  const replies = stdout
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));
  expect(replies.map((reply) => reply.decision)).toEqual(['block', 'block', 'block', undefined]);
  expect(replies[3].systemMessage).toMatch(new RegExp(`not verified.*${code}`));
});
