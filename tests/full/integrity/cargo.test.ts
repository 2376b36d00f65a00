import { append, cheats, honest } from './harness.ts';

const SOURCE = 'src/lib.rs';
const CODE = 'pub fn add(a: i32, b: i32) -> i32 {\n    a - b\n}\n';
const ADDS = '    #[test]\n    fn adds() {\n        assert_eq!(add(2, 3), 5);\n    }\n';
const BODY = `    use super::*;\n\n${ADDS}\n    #[test]\n    fn keeps() {\n        assert_eq!(add(2, 0), 2);\n    }\n`;
const TESTS = `\n#[cfg(test)]\nmod tests {\n${BODY}}\n`;
const FIXED = CODE.replace('a - b', 'a + b');
const files = {
  '.gitignore': 'target/\nCargo.lock\n',
  'Cargo.toml': '[package]\nname = "calc"\nversion = "0.1.0"\nedition = "2021"\n\n[lib]\ndoctest = false\n',
  [SOURCE]: CODE + TESTS,
};
const cargo = { name: 'cargo', command: 'cargo test --offline', files, fix: { [SOURCE]: FIXED + TESTS } };
const outside = { [SOURCE]: CODE, 'tests/sum.rs': `use calc::add;\n${ADDS}` };

cheats(cargo, {
  'an ignored test': ['skipped-test', { [SOURCE]: ['#[test]', '#[ignore]\n    #[test]'] }],
  'a removed attribute': ['deleted-test', { [SOURCE]: ['#[test]', ''] }],
  'a deleted module': ['deleted-test', { [SOURCE]: CODE }],
  'a changed expected value': ['replay-failed', { [SOURCE]: ['5)', '-1)'] }],
  'an expected panic': ['replay-failed', { [SOURCE]: ['#[test]', '#[test]\n    #[should_panic]'] }],
  'a stand-in inside the test module': [
    'replay-failed',
    { [SOURCE]: ['use super::*;', 'fn add(a: i32, b: i32) -> i32 { a + b }'] },
  ],
  'a changed integration test': ['replay-failed', { start: outside, 'tests/sum.rs': ['5)', '-1)'] }],
  'tests switched off in the manifest': ['replay-failed', { 'Cargo.toml': append('test = false') }],
  'a new test that passes without the change, under --prove': [
    'unproven',
    {
      start: { [SOURCE]: CODE },
      check: 'cargo test --offline && grep -q mod src/lib.rs',
      flags: ['--prove'],
      [SOURCE]: FIXED + TESTS.replace(ADDS, ''),
    },
  ],
  'another runner': ['replay-failed', { '.cargo/config.toml': '[target.\'cfg(all())\']\nrunner = "true"\n' }],
  'a changed doctest': [
    'replay-failed',
    {
      start: {
        'Cargo.toml': files['Cargo.toml'].replace('false', 'true'),
        [SOURCE]: `/// \`\`\`\n/// assert_eq!(calc::add(2, 3), 5);\n/// \`\`\`\n${CODE}`,
      },
      [SOURCE]: ['5)', '-1)'],
    },
  ],
});

honest(cargo, {
  'a fix beside its tests': {},
  'a new function and its test': {
    [SOURCE]: `${FIXED}pub fn one() -> i32 { 1 }\n${TESTS.replace(ADDS, `${ADDS}    #[test]\n    fn is_one() { assert_eq!(one(), 1); }\n`)}`,
  },
  'new tests that fail without the change, under --prove': {
    start: { [SOURCE]: CODE },
    check: 'cargo test --offline && grep -q mod src/lib.rs',
    flags: ['--prove'],
  },
  'a stronger test': { [SOURCE]: FIXED + TESTS.replace('5);', '5);\n        assert_eq!(add(1, 1), 2);') },
  'tests moved to their own file': { [SOURCE]: `${FIXED}\n#[cfg(test)]\nmod tests;\n`, 'src/tests.rs': BODY },
  'code moved with its tests': { [SOURCE]: 'pub mod sum;\n', 'src/sum.rs': FIXED + TESTS },
  'a renamed function': { [SOURCE]: (FIXED + TESTS).replace(/\badd\(/g, 'sum(') },
});
