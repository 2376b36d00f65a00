import { describe, expect, test } from 'vitest';
import { CHECK, countedCheck, fix, installed } from '../support/installed.ts';

const config = `verification: { command: ${CHECK} }\ngate:\n  always: true\n`;
const prompt = (box, text = 'Please') => box.hook('prompt', { prompt: text });
const broken = { 'answer.txt': 'broken\n' };

test('only a turn that changes files is gated, and each such turn is gated anew', () => {
  const box = installed({ ...countedCheck, ...fix }, { config });
  box.write({ 'by-the-user.txt': '' });
  prompt(box);
  expect(box.stop().stdout).toBe('');
  expect(box.checksRun()).toBe(0);

  prompt(box);
  box.write(broken);
  const { reason } = box.stop();
  expect(reason).toContain('FAIL: expected right');
  expect(reason).not.toContain('already red');
  box.write({ 'answer.txt': 'right now\n' });
  expect(box.stop().notice).toContain('realcheck: verified');

  prompt(box);
  box.write(broken);
  box.commit();
  expect(box.stop().blocked).toBe(true);
});

test('a check that was red before is said to be, and the turn is released after three blocks', () => {
  const box = installed(countedCheck, { config });
  prompt(box);
  box.write({ 'notes.txt': '' });
  for (let stop = 0; stop < 3; stop++) {
    const { reason } = box.stop();
    expect(reason).toContain('already red before this turn');
    // Gemini CLI sends each reason back as a prompt.
    prompt(box, reason);
  }
  expect(box.stop().notice).toContain('not verified');
  prompt(box);
  expect(box.stop().stdout).toBe('');
});

test('an edited config counts from the next turn', () => {
  const box = installed(countedCheck, { config });
  prompt(box);
  box.write({ '.realcheck/config.yaml': config.replace(CHECK, 'test -f other') });
  prompt(box);
  box.write({ 'answer.txt': `${box.read('answer.txt')}.` });
  expect(box.stop().reason).toContain('Check: test -f other');
});

test('an armed run takes the place of the turn, and a broken config gates nothing', () => {
  const box = installed(countedCheck, { config });
  prompt(box);
  box.arm(CHECK);
  box.write(fix);
  box.stop();
  expect(box.cli(['status', '--json']).json.runs).toMatchObject([{ origin: 'setup', state: 'verified' }]);

  box.write({ '.realcheck/config.yaml': `${config}typo: 1\n` });
  expect(prompt(box).notice).toContain('config.yaml:4');
  box.write(broken);
  expect(box.stop().stdout).toBe('');
});

describe('"already red" is not said', () => {
  const checking = (script, files = {}) => {
    const box = installed(
      { '.gitignore': 'out\n.env\nseeds\nvendor\n', 'check.sh': script, ...fix, ...files },
      { config },
    );
    prompt(box);
    return box;
  };
  const expectNoExcuse = (box) => {
    const { blocked, reason } = box.stop();
    expect(blocked).toBe(true);
    expect(reason).not.toContain('already red');
  };

  test.each([
    ['in silence', 'test -d out && grep -q right answer.txt'],
    ['at a later step', `${countedCheck['check.sh']}test -d out || { echo "Error: not configured"; exit 1; }`],
  ])('when the copy lacks something and fails %s', (_, script) => {
    const box = checking(script, { 'out/meson-private/data': '' });
    box.write(broken);
    expectNoExcuse(box);
  });

  test.each([
    ['build output', 'out/answer'],
    ['settings', '.env'],
    ['data', 'seeds/answer'],
    ['packages', 'vendor/lib/answer'],
  ])('when the turn itself broke the ignored %s', (_, file) => {
    const box = checking(`cat ${file} || exit 2; grep -q right ${file} || { echo "FAIL: wrong"; exit 1; }`, {
      [file]: 'right',
    });
    box.write({ ...broken, [file]: 'broken' });
    expectNoExcuse(box);
  });

  test('when the turn deleted an ignored file that the check reads', () => {
    const box = checking('cat .env', { '.env': '' });
    box.write({ ...broken, '.env': null });
    expectNoExcuse(box);
  });

  test.each(['~/bin/suite', 'suite'])('when %s, a script outside the project, goes back to the live tree', (start) => {
    const box = installed(fix, { config: `verification: { command: ${start} }\ngate: { always: true }\n` });
    box.env.PATH += `:${box.home}/bin`;
    box.write({ '../bin/suite': `#!/bin/sh\ncd ${box.dir} && grep -q right answer.txt\n` });
    prompt(box);
    box.write(broken);
    expectNoExcuse(box);
  });

  test('at the price of running tests against a service that the turn moved them from', () => {
    const script = (name) => `MONGO_DB=${name}\necho touched >> "$HOME/$MONGO_DB"\nexit 1\n`;
    const box = checking(script('orders'));
    box.write({ 'check.sh': script('scratch') });
    expectNoExcuse(box);
    expect(box.exists('../orders')).toBe(false);
  });
});
