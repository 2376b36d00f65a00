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

test('a check with no results for each test is told of while it fails as before, and blocks three times for more', () => {
  const more = 'test -f more && echo "FAIL: another"\n';
  const box = installed({ ...countedCheck, 'check.sh': more + countedCheck['check.sh'] }, { config });
  for (const file of ['notes.txt', 'later.txt']) {
    prompt(box);
    box.write({ [file]: '' });
    expect(box.stop().notice).toContain('not verified (failed): the check exited with code 1');
  }
  prompt(box);
  box.write({ more: '' });
  for (let stop = 0; stop < 3; stop++) {
    const { reason } = box.stop();
    expect(reason).toContain('already red before this turn, but not in this way');
    // Gemini CLI sends each reason back as a prompt.
    prompt(box, reason);
  }
  expect(box.stop().notice).toContain('not verified');
  prompt(box);
  expect(box.stop().stdout).toBe('');
});

test('the old failure of such a check is still old after a test that was written first has hidden it', () => {
  const load = 'test -f test/gift.test.js && ! test -f gift.js && { echo "Error: cannot load gift.js"; exit 2; }\n';
  const box = installed({ ...countedCheck, 'check.sh': load + countedCheck['check.sh'] }, { config });
  const turn = (files) => {
    prompt(box);
    box.write(files);
    return box.stop().notice;
  };
  turn({ 'notes.txt': '' });
  expect(turn({ 'test/gift.test.js': "test('wraps', () => {});\n" })).toContain(
    'the tests that this turn added are red',
  );
  expect(turn({ 'gift.js': '' })).toContain('as it did before this turn');
});

test('an edited config counts from the next turn', () => {
  const box = installed(countedCheck, { config });
  prompt(box);
  box.write({ '.realcheck/config.yaml': config.replace(CHECK, 'test ! -f other') });
  prompt(box);
  box.write({ other: '' });
  expect(box.stop().reason).toContain('Check: test ! -f other');
});

test.each([
  ['before its stop', () => {}],
  ['by an API error', (box) => box.hook('interrupt', { error: 'overloaded' })],
  ['after a block', (box) => box.stop()],
])('the edits of a turn that is interrupted %s are checked at the next stop', (_, interrupt) => {
  const box = installed({ ...countedCheck, ...fix }, { config });
  prompt(box, 'Change it');
  box.write(broken);
  interrupt(box);
  prompt(box, 'Wait');
  prompt(box, 'Why?');
  expect(box.stop().blocked).toBe(true);
  expect(box.state().goal).toBe('Change it → Wait → Why?');
});

test.each([
  ['changed files is said, once, to be unchecked', broken, /"Change it"\) changed files, and is not verified/],
  ['changed nothing is not mentioned', {}, /^$/],
])('after a clear, an interrupted turn that %s', (_, edits, told) => {
  const box = installed({ ...countedCheck, ...fix }, { config });
  const promptAnew = () => box.hook('prompt', { session_id: 's2', prompt: 'Next' }).notice ?? '';
  prompt(box, 'Change it');
  box.write(edits);
  box.hook('interrupt', { hook_event_name: 'SessionEnd', reason: 'clear' });
  box.hook('session-start', { session_id: 's2', source: 'clear' });
  expect(promptAnew()).toMatch(told);
  expect(promptAnew()).toBe('');
});

test('gate.ignore replaces the default, which is Markdown outside the tests', () => {
  const box = installed({ ...countedCheck, ...fix }, { config });
  const isChecked = (file) => {
    prompt(box);
    box.write({ [file]: String(Math.random()) });
    return box.stop().stdout !== '';
  };
  expect(['docs/a.md', 'tests/expected.md', 'a.png'].filter(isChecked)).toEqual(['tests/expected.md', 'a.png']);
  box.write({ '.realcheck/config.yaml': `${config}  ignore: ['*.png', notes]\n` });
  expect(['docs/a.md', 'img/a.png', 'notes/a.txt'].filter(isChecked)).toEqual(['docs/a.md']);
});

test('with gate.blocks 0 a turn that breaks the check is told of, and never blocked', () => {
  const box = installed({ ...countedCheck, ...fix }, { config: `${config}  blocks: 0\n` });
  prompt(box);
  box.write(broken);
  const { blocked, notice } = box.stop();
  expect(blocked).toBe(false);
  expect(notice).toContain('not verified (failed): the check exited with code 1');
});

test('status names a turn by its prompt: one short line, with no secret and no escape code', () => {
  const box = installed({ ...countedCheck, ...fix }, { config });
  const token = `ghp_${'a1B2c3'.repeat(6)}`;
  prompt(box, `Use \u001b[31m${token}\nin <b>${'the client '.repeat(100)}`);
  box.write({ 'client.js': '' });
  box.stop();
  expect(box.cli(['status']).stdout).toMatch(/^ {2}Prompt Use \[REDACTED[^\n]* in <b>the client[^\n]{50,150}…$/m);
  expect(box.read('.realcheck/runs/s1.state.json')).not.toContain(token);
  expect(box.read('.realcheck/runs/s1.report.md')).toContain('in \\<b\\>');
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
