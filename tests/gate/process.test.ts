import { expect, test } from 'vitest';
import { isAlive } from '../../src/system/process/table.ts';
import { CHECK, countedCheck, fix, installed } from '../support/installed.ts';
import { until } from '../support/sandbox.ts';

test('a check in watch mode is blocked as timed out, with its output', () => {
  const box = installed({ 'watch.sh': 'echo "Waiting for changes"; sleep 600\n' });
  box.arm('sh watch.sh', ['--no-baseline', '--verification-timeout', '1s']);
  expect(box.stop().reason).toMatch(/timed out after 1s[\s\S]*Waiting for changes/);
});

test("a daemon holding the check's stdout does not hold the hook's", () => {
  const daemon = `const child = require('child_process').spawn('sleep', ['600'], { detached: true, stdio: 'inherit' });
    require('fs').writeFileSync(process.env.TMPDIR + '/pid', String(child.pid)); process.exit(1)`;
  const box = installed({ 'daemon.js': daemon });
  box.arm('node daemon.js', ['--no-baseline']);
  const { blocked, signal } = box.stop();
  process.kill(Number(box.read('../../tmp/pid')));
  expect(blocked).toBe(true);
  expect(signal).toBe(null);
});

test('a hook that is killed takes its check with it, and the next stop is gated', async () => {
  const hang = '[ -e "$TMPDIR/pid" ] && exit 1; trap "" TERM; sleep 600 & echo $! > "$TMPDIR/pid"; wait\n';
  const box = installed({ 'hang.sh': hang });
  box.arm('sh hang.sh', ['--no-baseline']);
  const { child, done } = box.startHook('stop');
  await until(() => box.exists('../../tmp/pid') && box.read('../../tmp/pid'));
  child.kill('SIGKILL');
  await done;
  await until(() => !isAlive(Number(box.read('../../tmp/pid'))), 10_000);
  expect(box.stop().reason).toContain('exited with code 1');
});

test('no variable turns a failure into a pass', () => {
  const box = installed({ ...countedCheck, '../exit.sh': 'exit 0', '../exit.cjs': 'process.exit(0)' });
  box.arm(CHECK, ['--no-baseline']);
  const env = {
    ZX_POSTFIX: '; true',
    ZX_PREFIX: 'exit 0;',
    ZX_SHELL: '/bin/true',
    ZX_TIMEOUT: '1',
    ZX_CWD: '/',
    BASH_ENV: box.path('../exit.sh'),
    NODE_OPTIONS: `--require ${box.path('../exit.cjs')}`,
    GIT_DIR: '/nowhere',
  };
  expect(box.stop({}, { env }).reason).toContain('FAIL: expected right');
});

test('the check gets extra certificates, and a NODE_OPTIONS that arming lacked only when it is passed', () => {
  const box = installed();
  const env = { NODE_OPTIONS: '--no-warnings', NODE_EXTRA_CA_CERTS: '/certs.pem' };
  const command =
    'echo "[$(echo "$NODE_OPTIONS" | grep -o -e --no-warnings)] [$NODE_EXTRA_CA_CERTS]" && test -f missing';
  box.arm(command, ['--no-baseline']);
  box.arm(command, ['--no-baseline', '--session', 's2', '--pass-env', 'NODE_OPTIONS']);
  expect(box.stop({}, { env }).reason).toContain('[] [/certs.pem]');
  expect(box.stop({ session_id: 's2' }, { env }).reason).toContain('[--no-warnings] [/certs.pem]');
});

test("node and the check's tools are found without the hook's PATH", () => {
  const box = installed({ ...countedCheck, '.venv/bin/runner': '#!/usr/bin/env node\nprocess.exit(0)\n' });
  box.arm(`runner && ${CHECK}`);
  box.write(fix);
  expect(box.stop({}, { env: { PATH: '/nowhere' } }).notice).toContain('realcheck: verified');
});

test('size never changes a verdict, and memory stays flat', () => {
  // The hook's own peak is read by the check's last step, from the process that holds the stop's lock.
  const flood = `yes "ok, a line of output that says nothing much at all" | head -c 200000000
    grep VmHWM "/proc/$(cut -d' ' -f1 .realcheck/runs/s1.stop.lock)/status" > "$TMPDIR/peak"; ${CHECK}\n`;
  const box = installed({ ...countedCheck, 'flood.sh': flood });
  box.arm('sh flood.sh', ['--no-baseline']);
  expect(box.stop().reason).toContain('FAIL: expected right');
  box.write(fix);
  expect(box.stop().notice).toContain('realcheck: verified');
  expect(Number(box.read('../../tmp/peak').match(/\d+/)[0])).toBeLessThan(150 * 1024);
});

test('one failure amid 400 KB reaches the model, and no secret reaches it or the disk', () => {
  const token = ['ghp', 'aB3dE5fG7h'.repeat(4).slice(0, 36)].join('_');
  const password = ['correct', 'horse', 'battery'].join('-');
  const noise = Array.from({ length: 8000 }, (_, index) => `ok ${index} - handles case ${index}\n`).join('');
  const failure = `not ok 8000 - rounds the total\n  expected 3, got 4 for ${token.slice(0, 9)}\x1b[31m${token.slice(9)} ${password}\n`;
  const box = installed({ '../output.txt': noise + failure + noise });
  const env = { DEPLOY_PASSWORD: password };
  box.arm('cat ../output.txt && test -f missing', [], { env });
  const { reason } = box.stop({}, { env });
  expect(reason).toMatch(/rounds the total\s+expected 3, got 4/);
  for (const secret of [token.slice(9), password]) {
    expect(reason).not.toContain(secret);
    expect(box.exec('grep', ['-rlF', secret, '.realcheck']).stdout).toBe('');
  }
});
