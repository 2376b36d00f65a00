import { describe, expect, it } from 'vitest';
import { sandbox } from '../support/sandbox.ts';
import {
  ADD,
  CALC,
  CAUGHT,
  CHECK,
  calcFiles,
  calcModule,
  calcProject,
  EDITED,
  lines,
  WRONG,
  withShip,
} from './calc-project.ts';

describe('a small tested change', () => {
  it('commits, shows each stage and logs the decision', () => {
    const box = calcProject({ check: CHECK, ship: calcModule() });
    box.write({ [ADD]: EDITED });
    const { status, json, stderr } = box.ship([ADD]);
    expect(json).toMatchObject({
      decision: 'auto-commit',
      confidence: 100,
      errors: [],
      commit: box.head(),
      reverted: false,
    });
    expect(status).toBe(0);
    expect(stderr).toMatch(/ok +syntax.*ok +tests.*ok +verification.*Confidence 100.*ok +commit.*ok +verification/s);
    expect(box.git('log', '-1', '--format=%(trailers:key=Realcheck-Confidence,valueonly)')).toBe('100');
    expect(box.status()).toBe('');
    expect(box.events()).toMatchObject([{ type: 'ship.decision', autoApproved: true, humanApprovalRequired: false }]);
  });

  it('commits with no config and no init', () => {
    const box = withShip(sandbox({ ...calcFiles, 'package.json': { scripts: { test: CHECK } } }));
    box.write({ [ADD]: EDITED });
    expect(box.ship().json).toMatchObject({ confidence: 100, commit: box.head(), modules: ['src/calc'] });
  });

  it('is flagged from 70 to 84, and held under the threshold', () => {
    const box = calcProject();
    box.write({ [ADD]: CALC + lines(51), 'README.md': lines(500), 'package-lock.json': `[${'1,\n'.repeat(500)}1]` });
    expect(box.ship(['--dry-run', '.']).json).toMatchObject({
      decision: 'auto-commit-logged',
      confidence: 80,
      commit: null,
    });
    expect(box.exists('.realcheck/events.jsonl')).toBe(false);
    box.write({ '.realcheck/config.yaml': { verification: { command: CHECK }, ship: { threshold: 90 } } });
    expect(box.ship().json).toMatchObject({ decision: 'approval-required', holds: ['the score is under 90'] });
  });

  it('counts a moved file by what changed in it, and three new tests as a bonus', () => {
    const box = calcProject({ files: { 'src/calc/table.js': lines(200) } });
    box.git('mv', 'src/calc/table.js', 'src/calc/numbers.js');
    box.write({ 'test/more.test.js': lines(2, (n) => `test('case ${n}', () => { assert.ok(add(${n}, 1)); });`) });
    const { factors } = box.ship(['--dry-run', '--test', 'echo " 2"', '--expect', '2', '.']).json;
    expect(factors).toMatchObject([{ name: 'new-tests', points: 10 }]);
  });
});

describe('a change that needs a person', () => {
  it('waits when it is large and critical, and only a person can approve it', () => {
    const box = calcProject({ ship: calcModule({ critical: true }) });
    box.write({ [ADD]: CALC + lines(101) });
    const { status, json } = box.ship();
    expect(json).toMatchObject({ confidence: 45, humanApprovalRequired: true, autoApproved: false, commit: null });
    expect(status).toBe(1);
    expect(box.cli(['approve'], { env: { CLAUDECODE: '1', CLAUDE_CODE_SESSION_ID: 's1' } }).status).toBe(2);
    expect(box.subjects()).toEqual(['Start']);

    const approved = box.cli(['approve', json.id, '--json']);
    expect(approved.json).toMatchObject({ id: json.id, commit: box.head(), autoApproved: false });
    expect(box.subjects()).toEqual(['Change calc', 'Start']);
    expect(box.events().find(({ type }) => type === 'approval')).toMatchObject({ tool: 'ship', by: 'person' });
    expect(box.cli(['approve', json.id]).status).toBe(2);
  });

  it('loses 30 for a module with no tests, which --test does not make up for', () => {
    const box = calcProject();
    box.write({ 'src/report/print.js': 'exports.print = JSON.stringify;\n' });
    const { json } = box.ship(['--test', 'test -d src', '.']);
    expect(json).toMatchObject({ confidence: 70, decision: 'approval-required', humanApprovalRequired: true });

    box.write({ 'src/report/print.js': 'exports.print = Number;\n' });
    expect(box.cli(['approve'])).toMatchObject({ status: 2, stderr: expect.stringContaining('changed since') });
    expect(box.cli(['reject']).status).toBe(0);
    expect(box.read('src/report/print.js')).toContain('Number');
    expect(box.events().find(({ type }) => type === 'rejection')).toMatchObject({ shipId: json.id });
    expect(box.cli(['approve']).stderr).toContain('No ship is waiting');
  });

  it.each([
    ['no command', null],
    ['a command that finds none', "printf '# tests 0\\n# pass 0\\n# fail 0\\n'; test -d src"],
  ])('never takes zero tests for a pass: %s', (_, check) => {
    const box = calcProject({ check });
    box.write({ [ADD]: EDITED });
    expect(box.ship().json).toMatchObject({ confidence: 70, decision: 'approval-required', commit: null });
  });

  it('does not take failing tests for missing ones', () => {
    const box = calcProject({ check: "printf '# tests 1\\n# pass 0\\n# fail 1\\n'; test -d nothing" });
    box.write({ [ADD]: WRONG });
    expect(box.ship().json).toMatchObject({ decision: 'abort', factors: [], humanApprovalRequired: false });
  });

  it('holds a change that weakens a test', () => {
    const box = calcProject({ check: CHECK });
    box.write({ [ADD]: WRONG, 'test/add.test.js': calcFiles['test/add.test.js'].replace('2)', '0)') });
    const { json } = box.ship();
    expect(json).toMatchObject({ decision: 'approval-required', confidence: 100 });
    expect(json.holds.join()).toContain('test/add.test.js');
  });
});

describe('runtime errors', () => {
  it('fail the stage on exit 0; --rollback puts the original back and restore returns the edit', () => {
    const box = calcProject({ ship: calcModule() });
    box.write({ [ADD]: CALC + CAUGHT, 'src/calc/new/extra.js': '// new\n' });
    const { status, json } = box.ship(['--rollback', '.']);
    expect(json).toMatchObject({ decision: 'abort', confidence: 50, humanApprovalRequired: false });
    expect(json.errors).toEqual([expect.stringMatching(/^console.error: TypeError: .*\(src\/calc\/add.js:2:/)]);
    expect(status).toBe(1);
    expect(box.status()).toBe('');
    expect(box.exists('src/calc/new')).toBe(false);
    expect(box.cli(['approve', json.id]).status).toBe(2);

    box.write({ [ADD]: EDITED });
    expect(box.cli(['restore', json.id])).toMatchObject({ status: 2, stderr: expect.stringContaining('Newer') });
    box.write({ [ADD]: CALC });
    expect(box.cli(['restore', json.id]).status).toBe(0);
    expect(box.read(ADD)).toEqual(CALC + CAUGHT);
    expect(box.read('src/calc/new/extra.js')).toBe('// new\n');
  });

  it('count in the verification command unless a test may have provoked them', () => {
    const box = calcProject({ check: CHECK });
    box.write({ [ADD]: `${CALC}console.error('usage'); console.error(new TypeError('not a number'));\n${CAUGHT}` });
    const fault = expect.stringContaining('Cannot read properties of null');
    expect(box.ship().json.errors).toEqual([expect.stringContaining('not a number'), fault]);
    box.write({ 'test/input.test.js': '' });
    expect(box.ship().json.errors).toEqual([fault]);
  });

  it("are seen on a test runner's own console", () => {
    const box = calcProject({ check: CHECK });
    const quiet = "class Quiet extends require('node:console').Console { error() {} }";
    box.write({ [ADD]: `${CALC}${quiet}\nglobalThis.console = new Quiet(process.stdout);\n${CAUGHT}` });
    expect(box.ship().json.errors).toEqual([expect.stringContaining('Cannot read properties of null')]);
  });
});

describe('restore', () => {
  it('says when it replaces a later commit, and can be undone', () => {
    const box = calcProject();
    box.write({ [ADD]: WRONG });
    const { id } = box.ship(['--rollback', ADD]).json;
    box.write({ [ADD]: EDITED });
    box.commit('Mine');
    const { stdout } = box.cli(['restore', id]);
    expect(stdout).toEqual(expect.stringContaining(`a newer version of ${ADD}`));
    expect(box.read(ADD)).toEqual(WRONG);
    box.cli(['restore', /restore (\w+)/.exec(stdout)[1]]);
    expect(box.read(ADD)).toBe(EDITED);
  });
});

describe('a bad commit', () => {
  it('is reverted when a hook breaks its syntax, and the work is kept', () => {
    const box = calcProject();
    box.gitHook('pre-commit', `echo 'function (' >> ${ADD}; git add ${ADD}`);
    box.write({ [ADD]: EDITED });
    const { status, json } = box.ship();
    expect(json).toMatchObject({ reverted: true, syntaxError: expect.stringContaining(`${ADD}:2`) });
    expect(status).toBe(1);
    expect(box.atHead(ADD)).toEqual(CALC);
    expect(box.read(ADD)).toEqual(EDITED);
    expect(box.status()).toBe(` M ${ADD}\n`);
    expect(box.subjects()).toEqual(['Revert "Change calc"', 'Change calc', 'Start']);
    expect(box.events().map(({ type }) => type)).toEqual(['ship.decision', 'ship.revert']);
  });

  it('is reverted when it needs a file that was left out', () => {
    const box = calcProject({ check: CHECK });
    const work = {
      [ADD]: "exports.add = require('./sum.js');\n",
      'src/calc/sum.js': 'module.exports = (a, b) => a + b;\n',
    };
    box.write(work);
    const { json } = box.ship([ADD]);
    expect(json).toMatchObject({ reverted: true, errors: [expect.stringContaining('Cannot find module')] });
    expect(json).not.toHaveProperty('syntaxError');
    expect(box.atHead(ADD)).toEqual(CALC);
    expect(box.read(ADD)).toEqual(work[ADD]);
    expect(box.ship().json.commit).toBe(box.head());
  });
});

describe('a wrong call', () => {
  it.each([
    [[], /No run.*Name what to commit/],
    [['notes.txt'], /Nothing to ship/],
    [['nope.js'], /does not exist/],
    [['.realcheck/config.yaml'], /never commits its own settings/],
    [['..'], /outside the repository/],
    [['--expect', '2', '.'], /must follow a --test/],
    [['--test', 'git reset --hard', '--dry-run', '.'], /is refused/],
    [['--test', 'node x.js || true', '.'], /hides its own failure/],
  ])('%j exits 2 and changes nothing', (args, message) => {
    const box = calcProject();
    box.write({ [ADD]: EDITED });
    expect(box.ship(args)).toMatchObject({ status: 2, stdout: '', stderr: expect.stringMatching(message) });
    expect(box.subjects()).toEqual(['Start']);
    expect(box.status()).toBe(` M ${ADD}\n`);
  });

  it('says how to get a browser instead of skipping the page', () => {
    const box = calcProject({ ship: { health: { url: 'http://127.0.0.1:1', browser: 'no-such-browser' } } });
    box.write({ [ADD]: EDITED });
    expect(box.ship()).toMatchObject({ status: 2, stderr: expect.stringContaining('needs Chromium or Chrome') });
  });
});
