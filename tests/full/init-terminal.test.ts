import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { expect, test } from 'vitest';
import { cliPath, sandbox, until } from '../support/sandbox.ts';

const IN_TERMINAL = 'import os, pty, sys; sys.exit(os.waitstatus_to_exitcode(pty.spawn(sys.argv[1:])))';

/** Runs init in a pseudo-terminal, and types each answer once its question shows. */
async function initAtTerminal(box, answers) {
  const init = ['sh', '-c', 'stty cols 200 rows 50; exec "$@"', 'sh', process.execPath, cliPath, 'init'];
  const child = spawn('python3', ['-c', IN_TERMINAL, ...init], { cwd: box.dir, env: box.env });
  const exited = once(child, 'exit');
  let screen = '';
  child.stdout.on('data', (chunk) => {
    screen += chunk;
  });
  for (const [question, keys] of Object.entries(answers)) {
    await until(() => screen.includes(question));
    child.stdin.write(keys);
  }
  return (await exited)[0];
}

test('at a terminal, init asks for the hosts and offers the detected check', async () => {
  const box = sandbox({ 'go.mod': '' });
  expect(await initAtTerminal(box, { 'Which agents': '\x1b[B \r', 'Which command': ' -race\r' })).toBe(0);
  expect(box.cli(['init', '--json']).json).toMatchObject({
    hosts: ['claude', 'codex'],
    verificationCommand: 'go test ./... -race',
  });
});

test('Ctrl-C at a question changes nothing', async () => {
  const box = sandbox();
  expect(await initAtTerminal(box, { 'Which agents': '\r', 'Which command': '\x03' })).toBe(2);
  expect(box.git('status', '--porcelain', '--ignored')).toBe('');
});
