import { describe, expect, it } from 'vitest';
import { isTestFile, kindOf } from '../../src/languages/file-kinds.ts';

describe('kinds of file', () => {
  it.each('a.test.tsx test.js __tests__/a.js test_a.py a_test.go tests/a.rs ATest.java a_spec.rb a.bats'.split(' '))(
    '%s is a test',
    (file) => expect(isTestFile(file)).toBe(true),
  );
  it.each('latest.js contest.py src/Attest.java tests/fixtures/a.js tests/a.json'.split(' '))(
    '%s is not a test',
    (file) => expect(isTestFile(file)).toBe(false),
  );
  it.each([
    ['tests/data.json', 'test'],
    ['docs/logo.png', 'doc'],
    ['app/Cargo.lock', 'lockfile'],
    ['requirements.txt', 'code'],
    ['src/history.js', 'code'],
  ])('%s counts as %s', (file, kind) => expect(kindOf(file)).toBe(kind));
});

it.each([
  ['bench/run.js', 'benchmark'],
  ['crates/core/benches/parse.rs', 'benchmark'],
  ['src/parse.bench.ts', 'benchmark'],
  ['benchmark.js', 'benchmark'],
  ['bench_parse.py', 'benchmark'],
  ['src/benchmark/index.ts', 'code'],
  ['workbench.js', 'code'],
])('takes %s for %s', (file, kind) => {
  expect(kindOf(file)).toBe(kind);
});
