import { expect, test } from 'vitest';
import { guardedProject } from './project.ts';
import { lines } from './samples.ts';

const { box, ruleOf } = guardedProject({ 'own.md': 'a\n', 'theirs.md': 'a\n', 'vague.md': 'a\n', 'gone.md': 'a\n' });
box.write({ 'own.md': 'b\n', 'theirs.md': 'b\n', 'vague.md': 'b\n', 'gone.md': null });
box.write({ '../theirs.patch': `${box.git('diff', 'theirs.md')}\n` });
const AUTHORS = { [box.path('own.md')]: 'agent', [box.path('vague.md')]: 'unsure' };
const run = { made: () => false, authorOfChanges: (file) => AUTHORS[file] ?? 'others' };

test.each(lines`
  git checkout -- own.md gone.md README.md
  git checkout own.md
  git checkout HEAD own.md
  git restore --source=HEAD~1 --staged --worktree own.md
  git -C src restore ../own.md
  git show HEAD:own.md > own.md
  git show HEAD:theirs.md > /tmp/old.md
  git diff | git apply -R --check
  rm vague.md`)('the agent may %s', (command) => {
  expect(ruleOf(command, 'agent', { run })).toBe('allowed');
});

test.each(lines`
  git checkout -- own.md theirs.md
  git restore vague.md
  git checkout -- src
  git restore '*.md'
  git restore -p own.md
  git restore "$(tool)"
  git stash pop && git restore README.md`)('%s discards', (command) => {
  expect(ruleOf(command, 'agent', { run })).toBe('git-discard');
});

test.each(lines`
  git show HEAD:theirs.md > theirs.md
  git show :theirs.md >| theirs.md
  git cat-file -p main:theirs.md | tee theirs.md
  echo "$(git show HEAD:theirs.md)" > theirs.md
  git show HEAD:theirs.md > /tmp/t && mv /tmp/t theirs.md
  git show HEAD:theirs.md > /tmp/t; cat /tmp/t > theirs.md
  git diff theirs.md | git apply -R
  git diff > /tmp/p.diff && patch -p1 -R < /tmp/p.diff
  git apply --reverse ../theirs.patch
  git archive HEAD | tar x`)('%s restores by other means', (command) => {
  expect(ruleOf(command, 'agent', { run })).toBe('others-changes');
});

test.each(['rm theirs.md && git checkout -- theirs.md', 'git rm -f theirs.md', 'cp README.md theirs.md'])(
  '%s loses the same changes',
  (command) => {
    expect(ruleOf(command, 'agent', { run })).toBe('irreplaceable');
  },
);

test('without a run no change is the agent’s, and a check restores nothing', () => {
  expect(ruleOf('git restore own.md', 'agent')).toBe('git-discard');
  expect(ruleOf('git restore README.md', 'check')).toBe('git-discard');
});
