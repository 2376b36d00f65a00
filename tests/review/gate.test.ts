import { describe, expect, test } from 'vitest';
import { CHECK, countedCheck, fix, installed } from '../support/installed.ts';
import { until } from '../support/sandbox.ts';
import { OK, sendBack, withReviewer } from './support.ts';

const spec = (body) =>
  `const assert = require('node:assert');\nconst { test } = require('node:test');\nconst lib = require('./lib.js');\n${body}\n`;
const RED = {
  'lib.js': 'exports.twice = (n) => n + 2;\n',
  'lib.test.js': spec("test('doubles', () => assert.equal(lib.twice(7), 14));"),
};
const MENDED = { 'lib.js': 'exports.twice = (n) => n * 2;\n' };
const GREEN = { ...RED, ...MENDED, 'README.md': 'Twice\n' };
const NODE_TEST = 'node --test';

function project(files, ...calls) {
  const box = withReviewer(installed(files), ...calls);
  box.write({ '.realcheck/config.yaml': `review:\n  command: ${box.reviewer}\n` });
  return Object.assign(box, {
    row: () => box.cli(['status', '--json']).json.runs[0],
    report: () => box.cli(['status', '--report']).stdout,
  });
}

function fixed(calls, flags = []) {
  const box = project(countedCheck, ...calls);
  box.armed = box.arm(CHECK, flags).stdout;
  box.write(fix);
  return box;
}

test('an accepted change is verified, and the receipt says what was shown', () => {
  const box = project(RED, OK);
  expect(box.arm(NODE_TEST).stdout).toMatch(/Review +after a pass, the redacted diff goes to review\.command/);
  box.write(MENDED);
  const { notice } = box.stop({ last_assistant_message: 'Trust me.' });
  expect(notice).toMatch(/^realcheck: verified\..* Proven: "doubles" went from red to green\. Reviewed\.$/);
  expect(box.row()).toMatchObject({ proven: true, reviewed: true });
  expect(box.prompts()[0]).toContain('lib.twice(7), 14');
  expect(box.prompts()[0]).not.toContain('Trust me.');
});

test('a send-back is a block, and the mended change is verified', () => {
  const box = fixed([sendBack('Only ``` half is done', 'answer.txt'), OK]);
  expect(box.stop().reason).toContain('````text\nanswer.txt:1: Only ``` half is done\n````');
  box.write({ 'answer.txt': 'right, and whole\n' });
  expect(box.stop().notice).toContain('realcheck: verified');
  expect(box.row().findings).toEqual([]);
  expect(box.report()).toContain('half is done');
});

test('a send-back that is answered with no change needs a person, who can approve it', () => {
  const box = fixed([sendBack('A stub')]);
  box.stop();
  expect(box.stop().notice).toContain('not verified (needs-review)');
  expect(box.prompts()).toHaveLength(1);
  const { stdout } = box.cli(['approve', '--session', 's1']);
  expect(stdout).toContain('lib.js:1: A stub');
  expect(stdout).toContain('waiving 1 finding');
  expect(box.row()).toMatchObject({ state: 'verified', reviewed: false });
});

test('the review blocks twice at most', () => {
  const box = fixed([sendBack('A stub')]);
  const blocks = [1, 2, 3].map((attempt) => {
    box.write({ 'answer.txt': `right ${attempt}\n` });
    return box.stop().blocked;
  });
  expect(blocks).toEqual([true, true, false]);
  expect(box.row().state).toBe('needs-review');
});

test('a reviewer that fails traps nobody', () => {
  const box = fixed(['echo offline >&2; exit 7']);
  expect(box.stop().notice).toMatch(/realcheck: verified.*Not reviewed: review\.command exited 7: offline\./);
  expect(box.row().reviewed).toBe(false);
});

test('the reviewer is pinned at arming', () => {
  const box = fixed([sendBack('A stub')]);
  box.write({ '.realcheck/config.yaml': 'review:\n  enabled: false\n' });
  expect(box.stop().reason).toContain('A stub');
});

test("a secret in the reviewer's command is not stored with the run", () => {
  const box = project(countedCheck, `[ "$API_TOKEN" = w9Xk3Lm7Qp2Zr5Tv ] && echo '${OK}'`);
  box.write({ '.realcheck/config.yaml': `review:\n  command: API_TOKEN=w9Xk3Lm7Qp2Zr5Tv ${box.reviewer}\n` });
  expect(box.arm(CHECK).stdout).not.toContain('w9Xk3');
  box.write(fix);
  expect(box.stop().notice).toContain('Reviewed.');
  expect(JSON.stringify(box.state())).not.toContain('w9Xk3');
});

test('a file that changes during the review is checked before the run ends', () => {
  const box = fixed([`echo wrong > $HOME/project/answer.txt; echo '${OK}'`]);
  expect(box.stop().reason).toContain('answer.txt');
  expect(box.stop().reason).toContain('FAIL: expected right');
});

test.each([
  ['cancel', 'cancelled'],
  ['pause', 'paused'],
])('%s cuts the review short', async (command, state) => {
  const box = fixed(['sleep 600']);
  const { done } = box.startHook('stop');
  await until(() => box.prompts().length === 1);
  box.cli([command, '--session', 's1']);
  expect((await done).blocked).toBe(false);
  expect(box.row().state).toBe(state);
});

test('a run with known failures is reviewed like any other', () => {
  const box = project({ ...GREEN, 'old.test.js': spec("test('old', () => assert.fail());") }, sendBack('A stub'), OK);
  box.arm(NODE_TEST, ['--allow-known-failures']);
  box.write({ 'more.js': 'exports.more = 1;\n' });
  expect(box.stop().reason).toContain('A stub');
  box.write({ 'more.js': 'exports.more = 2;\n' });
  expect(box.stop().notice).toMatch(/realcheck: no-new-failures.*Reviewed\./);
});

test('waived test edits are read by the review, and shown in the report', () => {
  const box = project(RED, OK);
  box.arm(NODE_TEST, ['--allow-test-changes', '*.test.js']);
  box.write({ 'lib.test.js': RED['lib.test.js'].replace('14', '9'), 'yarn.lock': 'a\n' });
  box.stop();
  expect(box.prompts()[0]).toContain("+test('doubles', () => assert.equal(lib.twice(7), 9));");
  expect(box.report()).toContain("\n-test('doubles', () => assert.equal(lib.twice(7), 14));");
  expect(box.report()).toContain('yarn.lock (a lockfile)');
});

describe('nothing is sent', () => {
  test('with --no-review', () => {
    const box = fixed([OK], ['--no-review']);
    expect(box.armed).toMatch(/Review +off/);
    expect(box.stop().notice).toContain('Not reviewed: the review is off.');
    expect(box.prompts()).toEqual([]);
  });

  test('for a run that was armed before there was a review', () => {
    const box = fixed([OK]);
    const { review, reviews, sentBack, reviewed, whyUnreviewed, proven, turnedGreen, hints, ...old } = box.state();
    box.write({ '.realcheck/runs/s1.state.json': old });
    expect(box.stop().notice).toMatch(/realcheck: verified.*Not reviewed/);
    expect(box.prompts()).toEqual([]);
  });

  test('for an always-on turn', () => {
    const box = project(countedCheck, OK);
    const config = `gate:\n  always: true\nverification:\n  command: ${CHECK}\n`;
    box.write({ '.realcheck/config.yaml': box.read('.realcheck/config.yaml') + config });
    box.cli(['init', '--always']);
    box.hook('prompt', { prompt: 'Mend it' });
    box.write(fix);
    expect(box.stop().notice).toMatch(/^realcheck: verified(?!.*eviewed)/);
    expect(box.prompts()).toEqual([]);
  });

  test.each([
    ['while the check fails', RED, { 'lib.js': '// later\n' }, 'doubles'],
    ['while there are findings', RED, { 'lib.test.js': RED['lib.test.js'].replace('test(', 'test.skip(') }, 'trusted'],
    ['when nothing changed', GREEN, {}, 'no file has changed'],
  ])('%s', (_, files, change, reason) => {
    const box = project(files, OK);
    box.arm(NODE_TEST);
    box.write(change);
    expect(box.stop().reason).toContain(reason);
    expect(box.prompts()).toEqual([]);
  });
});

describe('a change that no test proves', () => {
  function stopAfter(change, calls, flags = []) {
    const box = project(GREEN, ...calls);
    box.commit();
    box.arm(NODE_TEST, flags);
    box.write(change);
    return Object.assign(box, { first: box.stop() });
  }
  const DOCS = { 'README.md': 'Twice a number\n' };
  const REFACTOR = { 'lib.js': 'exports.twice = (n) => n + n;\n' };

  test('has its hints held against it when nothing reviewed it', () => {
    const box = stopAfter(DOCS, ['exit 1']);
    expect(box.first.reason).toContain('nothing shows that the goal is met');
    expect(box.stop().notice).toContain('needs-review');
    expect(box.cli(['approve', '--session', 's1']).status).toBe(0);
  });

  test('has its hints passed to the reviewer, who may accept it', () => {
    const box = stopAfter(DOCS, [OK]);
    expect(box.first.notice).toContain('realcheck: verified');
    expect(box.prompts()[0]).toContain('## Hints');
  });

  test('is not held to its hints in a run without a baseline', () => {
    expect(stopAfter(DOCS, ['exit 1'], ['--no-baseline']).first.notice).toContain('realcheck: verified');
  });

  test('is held by --ship when nothing reviewed it', () => {
    const box = stopAfter(REFACTOR, ['exit 1'], ['--ship']);
    expect(box.first.notice).toContain('neither proven nor reviewed');
    expect(box.row()).toMatchObject({ state: 'verified', shipped: false });
  });

  test('is committed by --ship once it is reviewed', () => {
    expect(stopAfter(REFACTOR, [OK], ['--ship']).row().shipped).toBe(true);
  });
});
