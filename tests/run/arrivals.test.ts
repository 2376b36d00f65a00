import fs from 'node:fs';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { mergeText } from '../../src/git/merge.ts';
import { readOriginal, takeSnapshot } from '../../src/git/snapshot.ts';
import { changedPaths, readTree } from '../../src/git/tree.ts';
import { projectAt } from '../../src/project/paths.ts';
import { followCommits } from '../../src/run/arrivals/follow-commits.ts';
import { sandbox } from '../support/sandbox.ts';

const TURN = { origin: 'always' };
const GREEN = { origin: 'setup', baseline: { passed: true, failing: [] } };
const RED = { origin: 'setup', baseline: { passed: false, failing: [{ file: 'b', name: 'b' }] } };
const LINES = '1\n2\n3\n4\n5\n6\n7\n8\n';

/** A clone of a bare remote, beside a colleague's who commits under the same name. */
function team(before = '', run = TURN) {
  const box = sandbox({ a: LINES, b: 'b\n', c: 'c\n' });
  const sh = (script) => {
    const words = `save() { git add -A . ':!.realcheck'; git commit -qm "\${1:-Work}"; }
      mate() { (cd ../mate; git pull -q; eval "$1"; save Mate; git push -q); }`;
    const { status, stderr } = box.exec('/bin/sh', ['-ec', `${words}\n${script}`]);
    if (status !== 0) throw new Error(stderr);
  };
  sh(`git branch -M main; git clone -q --bare . ../remote.git; git remote add origin ../remote.git
    git push -qu origin main; git clone -q ../remote.git ../mate; git config pull.rebase false; ${before}`);
  const project = projectAt(box.dir);
  let snapshot = takeSnapshot(project, 'start', readTree(box.dir));
  return {
    original: (file) => readOriginal(snapshot, file)?.toString(),
    uncommitted: () => Object.keys(snapshot.tree.files),
    /** The agent's files, at a stop after this script. */
    after(script) {
      sh(script);
      const tree = readTree(box.dir);
      snapshot = followCommits(project, run, snapshot, tree);
      return changedPaths(snapshot.tree, tree).join(' ');
    },
  };
}

const BRANCH = 'git checkout -qb team; rm b; echo new > new; save; git checkout -q main';
const FEATURE = 'git checkout -qb feature; echo f > f; save Feature';
const OWN = 'rm c; save';
const THEIRS = 'mate "rm b; echo new > new"';

test.each([
  ['a pull', '', `${THEIRS}; git pull -q`, ''],
  ['a pull by address', '', `${THEIRS}; git pull -q file://$PWD/../mate main`, ''],
  ['a pull that merges', '', `${OWN}; ${THEIRS}; git pull -q --no-edit`, 'c'],
  ['a pull that rebases', '', `${OWN}; ${THEIRS}; git pull -q --rebase`, 'c'],
  ["a rebase of the user's earlier commits", FEATURE, `${OWN}; ${THEIRS}; git pull -q --rebase origin main`, 'c'],
  ['such a rebase on a new branch', FEATURE, `git checkout -qb x; ${THEIRS}; git pull -q --rebase origin main`, ''],
  ['a merge of an older branch', BRANCH, `${OWN}; git merge -q --no-edit team`, 'c'],
  ['a merge that is not committed', BRANCH, `${OWN}; git merge -q --no-commit team`, 'c'],
  ['a switch to a branch that has diverged', `${BRANCH}; ${FEATURE}`, 'git checkout -q team; rm c', 'c'],
  ['a switch back to main, and a pull', FEATURE, `${THEIRS}; git checkout -q main; git pull -q`, ''],
  ['a switch to a fetched branch', '', 'mate "rm b"; git fetch -q; git checkout -qb x origin/main', ''],
  ['a worktree on their commit', '', `${THEIRS}; git fetch -q; git worktree add -q ../w origin/main; git pull -q`, ''],
  ['a commit named like a pull', '', `rm c; save Fast-forward; touch d; save; git push -q; git pull -q`, 'c d'],
  ['a push', '', `${OWN}; git push -q; git pull -q`, 'c'],
  ['a push that a colleague builds on', '', `${OWN}; git push -q; ${THEIRS}; git pull -q`, 'c'],
  [
    'a backdated commit, pushed',
    '',
    `(export GIT_COMMITTER_DATE='1000000000 +0000'; ${OWN}); touch d; save; git push -q; ${THEIRS}; git pull -q`,
    'c d',
  ],
  ['a side branch', '', `git checkout -qb x; ${OWN}; git checkout -q main; git merge -q x; git branch -qd x`, 'c'],
  [
    'a worktree that is gone',
    '',
    `git worktree add -q ../w; (cd ../w; ${OWN}; git push -q origin HEAD:main); git worktree remove ../w
     git branch -qD w; ${THEIRS}; git pull -q`,
    'c',
  ],
  [
    'a squash on the server',
    '',
    `git checkout -qb x; ${OWN}; touch d; save; git push -q origin x; mate "git merge -q --squash origin/x"
     ${THEIRS}; git checkout -q main; git branch -qD x; git pull -q`,
    'c d',
  ],
  ['a reset', FEATURE, 'git reset -q --hard HEAD~', 'f'],
  [
    'an amend on a new branch',
    FEATURE,
    'git checkout -qb x; git rm -q f; git commit -q --amend --allow-empty -m x',
    'f',
  ],
  ['a merge that drops their file', BRANCH, `${OWN}; git merge -q --no-commit team; rm new; save`, 'c new'],
  [
    'a push with no reflog',
    'git config core.logAllRefUpdates false; rm -r .git/logs',
    `${OWN}; git push -q; git pull -q`,
    'c',
  ],
])('after %s, only the own files have changed', (_, before, script, own) => {
  expect(team(before).after(script)).toBe(own);
});

test('a merge that a stop has seen cannot be taken back unnoticed', () => {
  const { after } = team(BRANCH);
  expect(after('git merge -q team')).toBe('');
  expect(after('git reset -q --hard HEAD~')).toBe('b new');
});

test('arrivals add up over several stops', () => {
  const { after } = team(FEATURE);
  const pull = 'git pull -q --no-edit origin main';
  expect(after(`${OWN}; ${THEIRS}; ${pull}; git push -q origin HEAD:main`)).toBe('c');
  expect(after(`mate "echo 9 >> a"; ${pull}`)).toBe('c');
  expect(after(`mate "echo 10 >> a"; ${pull}`)).toBe('c');
});

test.each([
  ['a green run', GREEN, 'main', ''],
  ['a green run', GREEN, 'HEAD~', 'g'],
  ['a red run', RED, 'main', 'f g'],
  ['a turn that was blocked', { ...TURN, lastCheck: { passed: false } }, 'main', 'f g'],
])('%s that switches (%#) to an older commit', (_, run, target, own) => {
  expect(team(`${FEATURE}; touch g; save`, run).after(`git checkout -q ${target}`)).toBe(own);
});

test('of a conflict between two additions, both sides are originals', () => {
  const { after, original } = team('echo mine >> a; save');
  expect(after('mate "echo theirs >> a"; git pull -q --no-edit -X ours')).toBe('a');
  expect(original('a')).toBe(`${LINES}mine\ntheirs\n`);
});

test.each([
  ['LF', '', '\n'],
  ['CRLF', 'git config core.autocrlf true; rm a; git checkout -q a;', '\r\n'],
])("the user's uncommitted work is carried over a pull, with %s", (_, setup, end) => {
  const { after, original, uncommitted } = team(`${setup} sed s/1/one/ a > t; mv t a`);
  expect(after('mate "echo 9 >> a"; git pull -q --autostash')).toBe('');
  expect(original('a')).toBe(`${LINES}9\n`.replace('1', 'one').replaceAll('\n', end));
  expect(uncommitted()).toEqual(['a']);
});

test('a turn that starts in a conflict, and keeps both sides, has changed nothing', () => {
  const { after } = team('echo mine >> a; save; mate "echo theirs >> a; rm b"; git pull -q || true');
  expect(after('')).toBe('');
  expect(after('grep -v "^[<=>]" a > t; mv t a; save')).toBe('');
});

test('a merge of texts leaves no marker, and keeps a change that only one side made', () => {
  const scratch = fs.realpathSync(sandbox({}, { git: false }).dir);
  const line = fc.constantFrom('a\n', 'b\r\n', 'é\n', '=======\n', '<<<<<<< x\n', '$&\n', 'end');
  const text = fc.array(line, { maxLength: 6 }).map((lines) => Buffer.from(lines.join('')));
  const holds = (base, ours, theirs) => {
    expect(mergeText(scratch, { base, ours, theirs }, 'theirs').toString()).not.toMatch(/[<|=>]{41}/);
    expect(mergeText(scratch, { base, ours, theirs: base }, 'theirs')).toEqual(ours);
  };
  fc.assert(fc.property(text, text, text, holds), { numRuns: 40 });
});
