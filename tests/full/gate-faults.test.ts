import fs from 'node:fs';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { CHECK, countedCheck, fix, installed, preload } from '../support/installed.ts';

/** Stops until the session is let go. It must be, and never as verified while the check is red. */
function stopUntilReleased(box, options) {
  for (let stops = 0; stops < 12; stops++) {
    const result = box.stop({}, options);
    expect(result.status).toBe(0);
    expect(result.stdout).not.toContain('realcheck: verified');
    if (!result.blocked) return { stops, ...result };
  }
  throw new Error('The session is trapped.');
}

/** Calls `effect` before each write whose path, or descriptor's path, holds `.realcheck`. */
const beforeWrites = (effect) => `const fs = require('fs'); let count = 0;
  for (const name of ['writeFileSync', 'renameSync', 'unlinkSync', 'mkdirSync']) {
    const real = fs[name];
    fs[name] = (file, ...rest) => { if (String(file).includes('.realcheck')) { count++; ${effect} } return real(file, ...rest); };
  }`;

test('whichever state file is damaged or deleted, a red check is not verified and the session is let go', () => {
  const box = installed({ ...countedCheck, 'dirty.txt': '' }, { config: 'limits: { maxIterations: 2 }\n' });
  const damage = { deleted: () => null, cut: (text) => text.slice(0, text.length / 2), other: () => '{"version":1}' };
  const files = ['runs/s1.state.json', 'runs/s1.breaker.json', 'runs/s1.seen.json', 'runs/s1.md', 'live/s1.json'];
  const cases = files.flatMap((file, index) => [
    [file, 'deleted'],
    [file, index % 2 ? 'other' : 'cut'],
  ]);
  box.arm(CHECK, ['--no-baseline']);
  box.stop();
  const saved = Object.fromEntries(files.map((file) => [`.realcheck/${file}`, box.read(`.realcheck/${file}`)]));
  for (const [file, how] of cases) {
    box.write({ ...saved, [`.realcheck/${file}`]: damage[how](saved[`.realcheck/${file}`]) });
    const { stops } = stopUntilReleased(box);
    expect(stops, `${file} ${how}`).toBe(file === 'live/s1.json' && how === 'deleted' ? 0 : 1);
  }
});

test('a damaged state file is restored, a damaged code cache is ignored, and a lost snapshot is never verified', () => {
  const box = installed(countedCheck);
  box.arm(CHECK);
  box.stop();
  for (const name of fs.readdirSync(box.path('.realcheck/cache')).filter((entry) => entry.endsWith('.v8'))) {
    const cache = fs.readFileSync(box.path('.realcheck/cache', name));
    box.write({ [`.realcheck/cache/${name}`]: cache.fill(7, 100, 2000) });
  }
  box.write({ '.realcheck/runs/s1.state.json': '', ...fix });
  expect(box.stop().reason).toContain('s1.state.json is damaged');
  expect(box.stop().notice).toContain('realcheck: verified');

  box.arm(CHECK, ['--no-baseline']);
  box.write({ '.realcheck/snapshots': null });
  expect(stopUntilReleased(box)).toMatchObject({ stops: 3, notice: expect.stringContaining('snapshot is gone') });
});

test('a run from a newer realcheck asks for an update and is left as it is', () => {
  const box = installed(countedCheck);
  box.arm(CHECK);
  const newer = JSON.stringify({ ...box.state(), version: box.state().version + 1 });
  box.write({ '.realcheck/runs/s1.state.json': newer });
  expect(stopUntilReleased(box)).toMatchObject({ stops: 3, notice: expect.stringContaining('update realcheck') });
  expect(box.cli(['status'])).toMatchObject({ status: 2, stderr: expect.stringContaining('update realcheck') });
  expect(box.read('.realcheck/runs/s1.state.json')).toBe(newer);
});

test.each(['ENOSPC', 'EROFS'])('with %s on every write, three blocks name it and the session is let go', (code) => {
  const box = installed(countedCheck);
  box.arm(CHECK);
  preload(box, beforeWrites(`throw Object.assign(new Error('${code}'), { code: '${code}' });`));
  expect(stopUntilReleased(box)).toMatchObject({ stops: 3, notice: expect.stringMatching(`not verified.*${code}`) });
  const call = (command) => box.hook('pre-tool', { tool_name: 'Bash', tool_input: { command } });
  expect(call('ls')).toMatchObject({ status: 0, stdout: '' });
  expect(call('git reset --hard').stdout).toContain('deny');
});

test('a hook killed before any one of its writes leaves a run that the next stop decides rightly', () => {
  const box = installed(countedCheck, { config: 'limits: { maxIterations: 99 }\n' });
  preload(box, beforeWrites(`if (count === Number(process.env.KILL_AT)) process.kill(process.pid, 'SIGKILL');`));
  for (const killAt of fc.sample(fc.integer({ min: 1, max: 24 }), 5)) {
    const env = { KILL_AT: String(killAt) };
    box.write({ 'answer.txt': `wrong ${killAt}\n` });
    box.arm(CHECK, ['--no-baseline']);
    box.stop({}, { env });
    expect(box.stop().reason).toContain('FAIL: expected right');
    box.write(fix);
    box.stop({}, { env });
    box.stop();
    expect(box.state().state).toBe('verified');
    expect(box.cli(['status', '--report']).stdout).toContain('realcheck: verified');
    expect(fs.readdirSync(box.path('.realcheck/live')).filter((name) => name.endsWith('.json'))).toEqual([]);
  }
});

test.each([-30, 30])(
  'with the clock moved by %i days, a red check is not verified and the session is let go',
  (days) => {
    const box = installed(countedCheck);
    box.arm(CHECK);
    box.stop();
    preload(box, `const now = Date.now; Date.now = () => now() + ${days} * 864e5;`);
    expect(stopUntilReleased(box).notice).toContain('not verified');
  },
);

test('with git, timeout and perl gone from PATH, the gate still tells red from green', () => {
  const box = installed({ 'check.js': "process.exit(require('fs').existsSync('fixed') ? 0 : 1)" });
  fs.mkdirSync(box.path('../bin'));
  fs.symlinkSync(process.execPath, box.path('../bin/node'));
  const options = { env: { PATH: box.path('../bin') } };
  box.arm('node check.js', [], options);
  expect(box.stop({}, options).blocked).toBe(true);
  box.write({ fixed: '' });
  expect(box.stop({}, options).notice).toMatch(/realcheck: verified.*Without git/);
});
