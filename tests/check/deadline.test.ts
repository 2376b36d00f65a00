import { expect, test } from 'vitest';
import { OK, withReviewer } from '../review/support.ts';
import { installed, preload } from '../support/installed.ts';

const PASS_A_DAY = 'touch "$TMPDIR/late"';
const LATE_CLOCK = `
  const { uptime } = process;
  process.uptime = () => uptime() + (require('node:fs').existsSync(process.env.TMPDIR + '/late') ? 86400 : 0);
  process.on('exit', () => require('node:fs').rmSync(process.env.TMPDIR + '/late', { force: true }));`;
const TEST = 'test/answer.test.sh';

/** A red run. For its stop, a day goes by when the check runs for the nth time, or at `PASS_A_DAY`. */
function armed({ lateAtRun = 0, flags = [], config = '' }) {
  const check = `printf . >> "$TMPDIR/runs"\n[ $(wc -c < "$TMPDIR/runs") -ne ${lateAtRun} ] || ${PASS_A_DAY}\nsh ${TEST}\n`;
  const files = { 'run.sh': check, [TEST]: 'grep -q right answer.txt\n', 'answer.txt': 'wrong\n' };
  const box = withReviewer(installed(files, { config: `review: { command: ../reviewer }\n${config}` }), OK);
  box.arm('sh run.sh', ['--no-baseline', ...flags]);
  preload(box, LATE_CLOCK);
  return Object.assign(box, { subjects: () => box.git('log', '--format=%s') });
}

test('retries end with the time of the stop', () => {
  const box = armed({ lateAtRun: 2, config: 'verification: { retries: 5 }' });
  expect(box.stop().reason).toContain('ran out of the time');
  expect(box.checksRun()).toBe(2);
});

test('a pass whose replay has no time left is not verified', () => {
  const box = armed({ lateAtRun: 1 });
  box.write({ [TEST]: 'grep -q wrong answer.txt\n' });
  expect(box.stop().reason).toContain('ran out of the time');
  expect(box.state().state).toBe('active');
});

test('a pass whose proof has no time left is not verified, and the next stop has its own time', () => {
  const box = armed({ lateAtRun: 1, flags: ['--prove'] });
  box.write({ 'answer.txt': 'right\n' });
  expect(box.stop().reason).toContain('ran out of the time');
  expect(box.stop().notice).toContain('realcheck: verified');
});

test.each([
  ['its stages', 1, 'test -f answer.txt'],
  ['git commit', 0, PASS_A_DAY],
])('a ship with no time left for %s commits nothing', (_, lateAtRun, health) => {
  const box = armed({ lateAtRun, flags: ['--ship'], config: `ship: { health: { command: '${health}' } }` });
  box.write({ 'answer.txt': 'right\n' });
  expect(box.stop().notice).toContain('ran out of the time');
  expect(box.state().shipped).toBe(false);
  expect(box.subjects()).toBe('Install\nStart');
  expect(box.exists('.realcheck/ship-in-progress.json')).toBe(false);
});

test('a commit that there is no time to check stands, and is said to be unchecked', () => {
  const box = armed({ flags: ['--ship'] });
  box.write({ 'answer.txt': 'right\n', '.git/hooks/post-commit': `#!/bin/sh\n${PASS_A_DAY}\n` });
  expect(box.stop().notice).toMatch(/NOT checked in a clean checkout: the stop ran out of the time/);
  expect(box.subjects()).toBe('Fix it\nInstall\nStart');
  expect(box.git('status', '--porcelain')).toBe('');
});
