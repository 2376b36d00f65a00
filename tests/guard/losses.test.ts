import fs from 'node:fs';
import { describe, expect, test } from 'vitest';
import { classifyEdit } from '../../src/guard/edits.ts';
import { guardedProject } from './project.ts';
import { lines } from './samples.ts';

const IGNORED = lines`
  corpus/
  models/
  uploads/
  runs/
  outputs/
  vendor/
  lib/
  bin/
  docs/api/
  .angular/
  .worktrees/
  third_party/
  env/
  build/
  tmp/
  reports/
  *.log
  *.db
  *.pdf
  .env*
  settings.local.js
  src/schema.generated.ts`;

const { box, context, ruleOf, judge } = guardedProject({
  '.gitignore': IGNORED.join('\n'),
  'package.json': { scripts: { clean: 'rm -rf lib build', nuke: 'rm -rf models', pretest: 'rm -rf runs', test: 'x' } },
  'paper.tex': 'x',
  'src/wip/part.ts': 'x',
});
const each = (text) => Object.fromEntries(text.split(/\s+/).map((file) => [file, 'x\n']));
box.write(
  each(`corpus/en/1.txt models/base.safetensors uploads/7/me.jpg uploads/index.html runs/a/last.ckpt outputs/scores.csv
    vendor/x/manual.pdf lib/index.js lib/index.d.ts lib/logo.png docs/api/index.html docs/api/search.json .angular/a.json
    env/pyvenv.cfg env/lib/w.npy build/assets/guide.pdf tmp/try.json reports/junit.xml reports/index.html run.log shop.db
    shop.db.bak test.db contract.pdf paper.pdf .env.staging settings.local.js src/schema.generated.ts letters/anna.txt
    todo.md src/draft.ts src/index.ts.bak src/wip/part.ts output.txt app-1.2.0.tgz`),
);
box.write({ 'bin/server': '#!binary' });
box.git('worktree', 'add', '-q', '.worktrees/topic');
box.git('worktree', 'add', '-q', '../beside');
box.git('init', '-q', 'third_party/fork');
fs.symlinkSync('corpus', box.path('shortcut'));

describe('the agent, without a run', () => {
  test.each(lines`
    rm -rf corpus
    rm corpus/en/1.txt
    rm -r shortcut/
    cd corpus && rm -rf *
    rm -rf uploads
    rm -rf outputs
    rm -rf letters
    rm todo.md
    rm *.pdf
    rm shop.db.bak
    rm .env.staging
    rm settings.local.js
    rm src/draft.ts
    rm src/wip/part.ts
    rm -r src/wip
    rm -rf third_party
    rm -rf third_party/fork/.git
    rm -rf .worktrees
    find . -name '*.ckpt' -delete
    find corpus -type f -mtime +3 -exec rm {} +
    ls letters | xargs -I{} rm letters/{}
    git clean -fdx models
    git clean -fdX uploads
    git clean -f '*.txt'
    git worktree remove .worktrees/topic
    git worktree remove --force beside
    mv models /tmp/models
    mv models tmp/
    mv corpus old && rm -rf old
    mv README.md todo.md
    cp src/index.ts src/draft.ts
    cp -r dist/index.js contract.pdf
    tool > outputs/scores.csv
    tool >! todo.md
    sort todo.md > todo.md
    tool | tee letters/anna.txt
    truncate -s 0 models/*
    : > src/wip/part.ts
    dd if=/dev/zero of=models/base.safetensors
    curl -o contract.pdf https://example.com/a
    rsync -a --delete dist/ uploads/
    python -c "import shutil; shutil.rmtree('runs')"
    npm run nuke`)('may not %s', (command) => {
    expect(ruleOf(command, 'agent')).toBe('irreplaceable');
  });

  test.each(lines`
    rm -rf lib bin docs/api .angular env vendor build tmp reports
    rm -f run.log test.db paper.pdf output.txt *.tgz src/schema.generated.ts src/index.ts.bak
    rm shortcut
    rm .worktrees/topic/README.md
    find . -name '*.log' -delete
    find . -name __pycache__ -exec rm -rf {} +
    git clean -fdx lib build
    git clean -fd corpus
    mv corpus texts
    mv todo.md docs/
    cp -r corpus tmp/
    tool >> todo.md
    tool > output.txt
    sed -i s/a/b/ todo.md
    cat > src/draft.ts <<EOF⏎x⏎EOF
    git worktree add ../try && git worktree remove --force ../try
    npm run clean
    npm test`)('may %s', (command) => {
    expect(judge(command, 'agent')).toEqual({ allowed: true });
  });

  test('is told which file would be lost', () => {
    expect(judge('rm -rf runs', 'agent').reason).toContain('`runs/a/last.ckpt`');
  });

  test.each([
    ['letters/anna.txt', { kind: 'delete' }, false],
    ['letters/anna.txt', { kind: 'delete', moves: true }, true],
    ['outputs/scores.csv', { kind: 'write', content: 'y\n' }, false],
    ['.env.staging', { kind: 'write', content: 'y\n' }, false],
    ['.env.staging', { kind: 'write', content: 'x\ny\n' }, true],
    ['todo.md', { kind: 'write', content: 'y\n' }, true],
  ])('edits %s with %j: %s', (file, edit, allowed) => {
    expect(classifyEdit({ path: box.path(file), ...edit }, context('agent')).allowed).toBe(allowed);
  });
});

test.each([
  ['rm -rf models && train', 'allowed'],
  ['rm -f test.db && pytest', 'allowed'],
  ['rm -rf tmp/ uploads && npm test', 'allowed'],
  ['rm -rf lib reports && tsc', 'allowed'],
  ['npm run nuke', 'allowed'],
])('as a check, %s is %s', (command, rule) => {
  expect(ruleOf(command)).toBe(rule);
});

test('outside git, data is protected and source stays the agent’s to remove', () => {
  const plain = guardedProject({ 'scans/1.tiff': 'x' }, { git: false });
  expect(plain.ruleOf('rm -rf scans', 'agent')).toBe('irreplaceable');
  expect(plain.ruleOf('rm -r src/old dist build', 'agent')).toBe('allowed');
});

describe('unpacking', () => {
  box.exec('tar', ['czf', 'tmp/old.tgz', 'corpus']);
  box.exec('tar', ['cf', 'tmp/code.tar', 'README.md']);

  test.each([
    ['tar xf tmp/old.tgz', 'irreplaceable'],
    ['tar -xzf tmp/old.tgz --strip-components 1 -C corpus', 'irreplaceable'],
    ['tar xf tmp/old.tgz corpus/en', 'irreplaceable'],
    ['curl https://example.com/a.tgz | tar xz -C models', 'irreplaceable'],
    ['unzip -o later.zip -d corpus', 'irreplaceable'],
    ['tar xf tmp/old.tgz corpus/fr', 'allowed'],
    ['tar xkf tmp/old.tgz', 'allowed'],
    ['tar xf tmp/old.tgz -C models', 'allowed'],
    ['tar xf tmp/code.tar -C corpus', 'allowed'],
    ['unzip -n later.zip -d corpus', 'allowed'],
    ['unzip -o later.zip -d fresh', 'allowed'],
  ])('%s is %s', (command, rule) => {
    expect(ruleOf(command, 'agent')).toBe(rule);
  });
});

test.each([
  ['rm -rf ~/.cache/go-build ~/.npm/_cacache', 'allowed'],
  ['rm -rf ~/.cache/huggingface', 'delete-outside'],
  ['rm -rf ~/.m2/repository', 'delete-outside'],
])('of the caches in HOME, %s is %s', (command, rule) => {
  expect(ruleOf(command, 'agent')).toBe(rule);
});
