import { describe, expect, it } from 'vitest';
import { CHECK, countedCheck, fix, installed } from '../support/installed.ts';

const TEST = "test('one', () => {\n  assert.equal(one(), 1);\n});\n";
const SKIPPED = TEST.replace('test(', 'test.skip(');
const stateOf = (box, id) => box.cli(['status', '--run', id, '--json']).json.runs[0].state;

function arm(box, flags = [], options = {}) {
  return box.arm(CHECK, ['--json', ...flags], options).json.id;
}

/** Arms a run that ends in need of a review of these edits. */
function leaveForReview(box, edits) {
  const id = arm(box);
  box.write(edits);
  box.stop();
  box.stop();
  return id;
}

describe('--run', () => {
  it('does not reach the next run of the same session', () => {
    const box = installed(countedCheck);
    const first = arm(box);
    const wayOut = box.stop().reason.match(/run: (.*blocked --run .*)$/)[1];
    box.cli(['cancel', '--run', first]);
    const second = arm(box);
    expect(box.exec('sh', ['-c', wayOut]).stderr).toContain(`Run ${first} has already ended`);
    expect(box.cli(['pause', '--run', first]).status).toBe(2);
    expect(stateOf(box, second)).toBe('active');
    expect(box.cli(['status', '--report', '--run', first]).stdout).toContain('not verified (cancelled)');
    const runsInLog = box.cli(['log', '--run', first, '--json']).json.events.map(({ runId }) => runId);
    expect(new Set(runsInLog)).toEqual(new Set([first]));
  });

  it('lets the agent run the printed way out, and names the run in a refusal', () => {
    const box = installed(countedCheck);
    const id = arm(box);
    const ask = (command) => box.hook('pre-tool', { tool_name: 'Bash', tool_input: { command } }).stdout;
    expect(ask(box.stop().reason.match(/run: (.*)$/)[1])).toBe('');
    expect(ask(`realcheck verify --run ${id}`)).toBe('');
    expect(ask(`realcheck --run ${id} cancel`)).toContain(`realcheck blocked --run ${id} `);
  });

  it("verifies and ships in the run's own worktree", () => {
    const box = installed(countedCheck);
    box.git('worktree', 'add', '-q', '../other', '-b', 'other');
    const id = arm(box, [], { cwd: '../other' });
    box.write({ '../other/answer.txt': 'right\n' });
    expect(box.cli(['verify', '--run', id]).status).toBe(0);
    expect(box.cli(['ship', '--run', id, '-m', 'Answer', 'answer.txt']).status).toBe(0);
    expect(box.git('show', 'other:answer.txt')).toBe('right');
    expect(box.git('log', '-1', '--format=%s', 'main')).toBe('Install');
  });

  it('approves an archived run, and leaves the later one and its report alone', () => {
    const box = installed({ ...countedCheck, ...fix, 'a.test.js': TEST, 'b.test.js': TEST });
    const first = leaveForReview(box, { 'a.test.js': SKIPPED });
    const second = leaveForReview(box, { 'b.test.js': SKIPPED });
    expect(box.cli(['approve', '--run', first]).stdout).toContain(`realcheck ship --run ${first}`);
    expect(stateOf(box, first)).toBe('verified');
    expect(stateOf(box, second)).toBe('needs-review');
    expect(box.read('.realcheck/runs/s1.report.md')).toContain(`approve --run ${second}`);
    expect(box.cli(['ship', '--run', first, '-m', 'Skip', '--json']).json.files).toEqual(['a.test.js']);
  });

  it('approves no run whose files a later run has changed', () => {
    const box = installed({ ...countedCheck, ...fix, 'a.test.js': TEST + TEST.replace('one', 'two') });
    const first = leaveForReview(box, { 'a.test.js': SKIPPED + TEST.replace('one', 'two') });
    const second = leaveForReview(box, { 'a.test.js': SKIPPED });
    expect(box.cli(['approve', '--run', first]).stderr).toContain(`Run ${second} has changed a.test.js`);
    expect(stateOf(box, first)).toBe('needs-review');
  });

  it.each([
    [['--run', 'nosuchrun'], 'There is no run nosuchrun'],
    [['--run', '../x'], 'It must be the ID of a run'],
    [['--run', 'abc', '--session', 's1'], 'cannot be used with'],
  ])('explains %j', (flags, cause) => {
    expect(installed().cli(['status', ...flags])).toMatchObject({ status: 2, stderr: expect.stringContaining(cause) });
  });
});

it("takes a ship's ID from any worktree", () => {
  const box = installed({ 'a.js': '' });
  box.git('worktree', 'add', '-q', '../other', '-b', 'other');
  box.write({ '../other/a.js': 'exports.a = 1;\n' });
  const { id } = box.cli(['ship', '-m', 'Add a', '--json', '.'], { cwd: '../other' }).json;
  expect(box.cli(['approve', id]).status).toBe(0);
  expect(box.git('log', '-1', '--format=%s', 'other')).toBe('Add a');
});

it('prints no terminal escape of a check, a reason or an argument', () => {
  const box = installed(countedCheck);
  const printed = [
    box.arm(`${CHECK} # \x1b]0;title\x07`).stdout,
    box.stop().reason,
    box.cli(['verify']).stdout,
    box.cli(['status', '--json']).stdout,
    box.cli(['status', '--\x1b[2J']).stderr,
    box.cli(['blocked', 'Need \x9b31m a key']).stdout,
  ].join('');
  expect(printed).not.toContain('\x1b');
  expect(printed).not.toContain('\x9b');
});
