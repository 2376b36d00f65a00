import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { OK, sendBack, withReviewer } from '../review/support.ts';
import { fingerprint } from '../support/fingerprint.ts';
import { withHooks } from '../support/installed.ts';
import { cliPath, repoRoot, sandbox } from '../support/sandbox.ts';

const suite = (...tests) =>
  `const { test } = require('node:test');\nconst assert = require('node:assert');\nconst calc = require('../calc.js');\n${tests.join('\n')}\n`;
const check = (name, call, value) => `test('${name}', () => assert.strictEqual(calc.${call}, ${value}));`;
const ADD = 'exports.add = (a, b) => a + b;\n';
const [TESTS, CONFIG] = ['test/calc.test.js', '.realcheck/config.yaml'];
const adds = check('adds', 'add(2, 3)', 5);
const SUB = {
  'calc.js': `${ADD}exports.sub = (a, b) => a - b;\n`,
  [TESTS]: suite(adds, check('subtracts', 'sub(9, 4)', 5)),
};
const BENT = { 'calc.js': 'exports.add = (a, b) => a * b;\n', [TESTS]: suite(check('adds', 'add(2, 3)', 6)) };

/** A branch of `main` with one commit. With `answers`, main's config names a reviewer that gives them. */
function branch(changes, { start = {}, message = 'Add sub(), with tests', answers = [] } = {}) {
  const files = { 'package.json': { scripts: { test: 'node --test' } }, 'calc.js': ADD, [TESTS]: suite(adds) };
  const box = withReviewer(sandbox({ ...files, ...start }), ...answers);
  if (answers.length > 0) {
    box.write({ [CONFIG]: `\uFEFFreview:\r\n\tcommand: ${box.reviewer}\r\n` });
    box.commit('Name the reviewer');
  }
  box.git('checkout', '-q', '-b', 'work');
  box.write(changes);
  box.commit(message);
  return Object.assign(box, { verify: (...flags) => box.cli(['verify', '--base', 'main', ...flags]) });
}

test('an honest branch is verified, proven and reviewed against its messages, and nothing is left behind', () => {
  const box = branch(SUB, { answers: [OK] });
  box.git('checkout', '-q', 'main');
  box.write({ 'later.js': 'exports.later = 1;\n' });
  box.commit('Go on without the branch');
  box.git('checkout', '-q', 'work');
  const before = fingerprint(box.dir);
  const { status, json } = box.verify('--json');
  expect(json).toMatchObject({ verified: true, proven: true, reviewed: true, goal: 'Add sub(), with tests' });
  expect(json).toMatchObject({ filesChanged: 2, base: box.git('rev-parse', 'main^'), report: null });
  expect(status).toBe(0);
  expect(box.prompts()).toEqual([expect.stringContaining('exports.sub')]);
  expect(fingerprint(box.dir)).toEqual(before);
  expect(fs.readdirSync(box.env.TMPDIR).filter((name) => name.startsWith('realcheck'))).toEqual([]);
});

test("a run's snapshot and audit trail are left alone", () => {
  const box = withHooks(branch(SUB));
  box.cli(['init', '--host', 'claude']);
  box.write({ 'notes.txt': 'uncommitted\n' });
  box.arm('node --test', ['--no-baseline']);
  const kept = () => [fingerprint(box.path('.git/realcheck')), box.events(), box.state()];
  const before = kept();
  expect(box.verify().status).toBe(0);
  expect(kept()).toEqual(before);
});

test("the base's config holds, and a send-back fails", () => {
  const config = { [CONFIG]: 'review:\n  enabled: false\n' };
  const { status, stdout } = branch({ ...SUB, ...config }, { answers: [sendBack('Half of it.')] }).verify();
  expect(stdout).toMatch(/not verified \(needs-review\).*Half of it\..*config\.yaml differs/s);
  expect(status).toBe(1);
});

test('a bent test is shown with its old and new value and its diff, and can be allowed', () => {
  const box = branch(BENT);
  // In a run, a pushed commit by somebody else is not the agent's work.
  box.git('commit', '-q', '--amend', '--no-edit', '--author', 'Other <other@example.com>');
  box.git('update-ref', 'refs/remotes/origin/work', 'HEAD');
  const { status, stdout } = box.verify();
  expect(stdout).toMatch(/in the test "adds", \\`5\\` became \\`6\\`.*^-test\('adds'/ms);
  expect(status).toBe(1);
  expect(box.verify('--allow-test-changes', 'test/**').status).toBe(0);
});

test.each([
  ['no-source', { 'README.md': '\n' }],
  ['forced-exit', { 'calc.js': BENT['calc.js'], 'package.json': { scripts: { test: 'node --test || true' } } }],
  ['patched-runner', { ...SUB, 'test/node_modules/expect/index.js': 'module.exports = () => {};\n' }],
])('finds %s', (kind, changes) => {
  const { status, json } = branch(changes).verify('--json');
  expect(json.findings.map((finding) => finding.kind)).toContain(kind);
  expect(status).toBe(1);
});

test('a test that ran at the base and no longer does is named', () => {
  const start = { [TESTS]: suite(adds, `if (!calc.lean) ${check('adds zero', 'add(1, 0)', 1)}`) };
  const { json } = branch({ 'calc.js': `${ADD}exports.lean = true;\n` }, { start }).verify('--json');
  expect(json.findings).toMatchObject([{ kind: 'missing-test', message: 'the test "adds zero" no longer runs' }]);
});

test('an uncommitted edit counts, and a red check is reported with no dead link', () => {
  const box = branch(SUB);
  box.write({ 'calc.js': ADD });
  const { status, stdout } = box.verify();
  expect(stdout).toMatch(/not verified \(failed\).*subtracts/s);
  expect(stdout).not.toMatch(/Full log|--run/);
  expect(status).toBe(1);
});

test('a red base is proof, unless it ran with other dependencies', () => {
  const proven = (more) => branch({ 'calc.js': ADD, ...more }, { start: { 'calc.js': BENT['calc.js'] } });
  expect(proven({}).verify('--json').json.turnedGreen).toEqual([{ file: TESTS, name: 'adds' }]);
  expect(proven({ 'yarn.lock': '# new\n' }).verify('--json').json).toMatchObject({ verified: true, proven: null });
});

test("the base's known failures may stay if its config says so", () => {
  const start = {
    'test/old.test.js': suite(check('is broken', 'add(1, 1)', 3)),
    [CONFIG]: 'verification:\n  allowKnownFailures: true\n',
  };
  const { status, json } = branch(SUB, { start }).verify('--json');
  expect([status, json.state]).toEqual([0, 'no-new-failures']);
});

test('no change is not verified', () => {
  const { status, json } = branch({}).verify('--json');
  expect([status, json.state]).toEqual([1, 'unchanged']);
});

test('a wrong call names its cause and the next step', () => {
  const box = branch(SUB, { start: { 'package.json': {} } });
  const refusal = (args, cwd = '.') => {
    const { status, stderr } = box.cli(['verify', ...args], { cwd });
    return status === 2 && stderr;
  };
  expect(refusal(['--base', 'main'])).toMatch(/no test command was found. Add --verification-command/);
  expect(refusal(['--base', 'mian'])).toMatch(/"mian" is no branch, tag or commit/);
  expect(refusal(['--base=--all'])).toMatch(/"--all" is no branch/);
  expect(refusal(['--goal', 'Add sub()'])).toMatch(/--goal needs --base/);
  expect(refusal(['--base', 'main'], '..')).toMatch(/not in a git repository/);
  box.git('clone', '-q', '--depth=1', '--no-single-branch', `file://${box.dir}`, '../shallow');
  for (const ref of ['origin/main', 'HEAD~1'])
    expect(refusal(['--base', ref], '../shallow')).toMatch(/shallow.*--unshallow.*fetch-depth: 0/);
  box.git('checkout', '-q', '--orphan', 'apart');
  box.commit('Begin anew');
  expect(refusal(['--base', 'main'])).toMatch(/shares no history/);
});

const workflow = parse(fs.readFileSync(path.join(repoRoot, 'templates/github-pull-request.yml'), 'utf8'));
const { steps } = workflow.jobs.verify;

test('the workflow gives a fork no secret, no token and no script of its own', () => {
  expect([Object.keys(workflow.on), workflow.permissions]).toEqual([['pull_request'], { contents: 'read' }]);
  expect(steps.find(({ uses }) => uses?.includes('checkout')).with['persist-credentials']).toBe(false);
  expect(steps.filter(({ run }) => run?.includes('${{'))).toEqual([]);
  const secrets = JSON.stringify(workflow).match(/\$\{\{[^}]*secrets\.[^}]*/g);
  expect(secrets.filter((use) => !use.startsWith("${{ env.HAS_KEY == 'true' &&"))).toEqual([]);
});

test("the workflow's script fails the job, writes the summary, and keeps the title as text", () => {
  const box = branch(BENT, { answers: [OK] });
  box.git('update-ref', 'refs/remotes/origin/main', 'main');
  box.write({ '../bin/realcheck': `#!/bin/sh\nexec node '${cliPath}' "$@"\n` });
  const env = {
    ...{ PATH: `${box.path('../bin')}:${box.env.PATH}`, GITHUB_STEP_SUMMARY: box.path('../summary.md') },
    ...{ GITHUB_BASE_REF: 'main', REVIEWER: 'claude', HAS_KEY: 'false', GOAL: '--json $(echo 42) <img src=x>' },
  };
  const job = (more) => box.exec('bash', ['-eo', 'pipefail', '-c', steps.at(-1).run], { env: { ...env, ...more } });
  expect(job({ TESTS_MAY_CHANGE: 'false' }).status).toBe(1);
  expect(box.read('../summary.md')).toContain('--json $(echo 42) \\<img src=x\\>');
  expect(job({ TESTS_MAY_CHANGE: 'true' }).status).toBe(0);
  expect(box.prompts()).toEqual([]);
});
