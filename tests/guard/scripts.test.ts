import { expect, test } from 'vitest';
import { guardedProject } from './project.ts';

const { judge, ruleOf } = guardedProject({
  'package.json': {
    workspaces: ['packages/*'],
    scripts: {
      test: 'npm run clean && node --test',
      clean: 'rm -rf dist',
      prelint: 'git checkout .',
      lint: 'eslint .',
      'wipe:all': 'rm -rf src',
      remove: 'rm -rf',
      loop: 'npm run loop',
    },
  },
  'packages/a/package.json': { name: '@app/a', scripts: { test: 'rm -rf lib', reset: 'rm -rf ../../src' } },
  'packages/a/lib/a.js': '',
  'packages/b/package.json': { name: '@app/b', scripts: { test: 'node --test' } },
  'composer.json': { scripts: { fresh: ['echo', 'git reset --hard'] } },
  Makefile: [
    'OUT := build',
    'SRC = src',
    'test: clean',
    '\t@go test ./...',
    'clean:',
    '\t-$(RM) -r $(OUT) $(shell tool)',
    'nuke: clean',
    '\trm -rf \\',
    '\t  $(SRC)',
    'all: ; $(MAKE) nuke',
    'README.md: README.in',
    '\tcp $< $@',
  ].join('\r\n'),
  'scripts/test.sh': [
    '#!/usr/bin/env bash',
    'set -euo pipefail',
    'cd "$(dirname "${BASH_SOURCE[0]}")/.."',
    '. scripts/lib.sh',
    'cleanup() { rm -rf "$work" "$OUT"/*; }',
    'trap cleanup EXIT',
    'work=$(mktemp -d ./work.XXXXXX)',
    'echo x > "$work/a.ts" && echo x > src/fixture.ts',
    'rm src/fixture.ts "$(some-tool)"',
    '(cd "$(mktemp -d)" && git init && git clean -fdx)',
  ].join('\n'),
  'lib/GNUmakefile': 'include ../rules.mk\n',
  'lib/Makefile': 'tidy:\n\ttrue\n',
  'rules.mk': 'tidy:\n\tgit reset --hard\n',
  'scripts/lib.sh': 'OUT=out\n',
  'scripts/ci.sh': [
    '#!/bin/sh',
    'if [ "$1" = reset ]; then git reset --hard; fi',
    'case "$1" in test) npm test; exit ;; release) npm publish ;; esac',
    '[ "$1" != test ] && rm -rf "$(dirname "$0")/../src"',
  ].join('\n'),
});

test.each([
  ['npm test', 'allowed'],
  ['npm run loop', 'allowed'],
  ['npm run absent', 'allowed'],
  ['npm run lint', 'git-discard'],
  ['yarn wipe:all', 'delete-source'],
  ['cd src && pnpm run wipe:all', 'delete-source'],
  ['npx run-s clean "wipe:*"', 'delete-source'],
  ['npm run remove -- dist', 'allowed'],
  ['npm run remove -- src', 'delete-source'],
  ['npm test --workspaces', 'delete-source'],
  ['npm test -w packages/b', 'allowed'],
  ['pnpm --filter @app/a test', 'delete-source'],
  ['yarn workspace @app/a reset', 'delete-source'],
  ['npm --prefix packages/a run reset', 'delete-source'],
  ['turbo run reset', 'delete-source'],
  ['composer fresh', 'git-discard'],
  ['make', 'allowed'],
  ['make -j 4 test README.md', 'allowed'],
  ['make -n nuke', 'allowed'],
  ['make -C lib tidy', 'git-discard'],
  ['make all', 'delete-source'],
  ['make clean OUT=src', 'delete-source'],
  ['./scripts/test.sh', 'allowed'],
  ['sh scripts/ci.sh test', 'allowed'],
  ['scripts/ci.sh reset', 'git-discard'],
  ['bash scripts/ci.sh release', 'publish'],
  ['bash scripts/ci.sh', 'delete-source'],
  ['./scripts/absent.sh', 'allowed'],
])('%s is %s', (command, rule) => {
  expect(ruleOf(command)).toBe(rule);
});

test('the reason names the script at fault', () => {
  expect(judge('npm run lint').reason).toContain('`git checkout .` (in the package script "prelint")');
});
