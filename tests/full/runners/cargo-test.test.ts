import { describe, expect, it } from 'vitest';
import { failuresOf } from '../../../src/runners/results/test-report.ts';
import { type Dialect, exitCode, followsTheContract, outcomes, projectOf } from './contract.ts';
import { cargoEnv, printedBothWays } from './toolchains.ts';

const env = cargoEnv();
const manifest = (name, more = '') => `[package]\nname = "${name}"\nversion = "0.1.0"\nedition = "2021"\n${more}`;
const source = (tests) =>
  tests
    .map(([title, body]) => `#[test]${body === null ? ' #[ignore]' : ''}\nfn ${title}() {\n    ${body ?? ''}\n}\n`)
    .join('');
const fails = 'assert_eq!(1, 2, "wrong total");';
const cargo: Dialect = {
  runner: 'cargo test',
  command: 'cargo test',
  env,
  files: { 'Cargo.toml': manifest('shop'), 'src/lib.rs': '' },
  file: (stem) => `tests/${stem}.rs`,
  source,
  bodies: { passes: '', fails, exits: 'std::process::exit(0);', isKilled: 'std::process::abort();' },
  broken: 'fn (',
};

describe('integration tests', () => followsTheContract({ ...cargo, command: 'cargo test --no-fail-fast' }));

describe('modules', () => {
  const unit = (tests) => `#[cfg(test)]\nmod tests {\n${source(Object.entries(tests))}}\n`;
  const example = (code) => `/// \`\`\`\n/// ${code}\n/// \`\`\`\n`;
  const files = {
    'Cargo.toml': manifest('shop', '[workspace]\nmembers = ["till"]\n[features]\nextra = []\n'),
    'src/lib.rs': `mod a;\npub mod data;\n#[cfg(feature = "extra")]\n#[path = "odd.rs"]\nmod even;\n${unit({ top: '' })}`,
    'src/a.rs': `mod inner;\n${unit({ adds: '', adds_more: '' })}`,
    'src/a/inner.rs': unit({ deep: '' }),
    'src/data/mod.rs': `${example('shop::data::one();')}${example(fails)}pub fn one() {}\n${unit({ adds: `println!("seen"); ${fails}`, waits: null })}`,
    'src/odd.rs': unit({ extra: '' }),
    'till/Cargo.toml': manifest('till'),
    'till/src/lib.rs': unit({ rings: '' }),
    'till/tests/alpha.rs': source([['opens', '']]),
  };
  const project = (more = {}) => projectOf(cargo, { alpha: { sorts: '' } }, { ...files, ...more });
  const whole = 'cargo test --workspace --features extra';
  const tolerated = ['data > tests > adds', 'doctest data::one #2'].map((name) => ({ file: 'src/data/mod.rs', name }));

  it('gives each test its file, however the output is asked for', async () => {
    const { run } = project();
    for (const form of [
      '',
      '-q',
      '-v',
      '--color always -- --color always',
      '| cat',
      '-- --nocapture --test-threads 1',
      '-- --show-output',
    ]) {
      const result = await run({ tolerated }, `${whole} ${form}`);
      expect(outcomes(result), form).toEqual([
        'src/a.rs: a > tests > adds: passed',
        'src/a.rs: a > tests > adds_more: passed',
        'src/a/inner.rs: a > inner > tests > deep: passed',
        'src/data/mod.rs: data > tests > adds: failed',
        'src/data/mod.rs: data > tests > waits: skipped',
        'src/data/mod.rs: doctest data::one #2: failed',
        'src/data/mod.rs: doctest data::one: passed',
        'src/lib.rs: tests > top: passed',
        'src/odd.rs: even > tests > extra: passed',
        'tests/alpha.rs: sorts: passed',
        'till/src/lib.rs: tests > rings: passed',
        'till/tests/alpha.rs: opens: passed',
      ]);
      expect(exitCode(result), form).toBe(0);
      expect(failuresOf(result.report)[0].message, form).toContain('wrong total');
    }
  });

  it('selects by file, within what the command would run', async () => {
    const { run } = project();
    const namesRun = async (file, command) =>
      (await run({ only: [file] }, command)).report.tests.map(({ name }) => name).sort();
    expect(await namesRun('src/a.rs', whole)).toEqual(['a > tests > adds', 'a > tests > adds_more']);
    expect(await namesRun('src/a.rs', `${whole} more`)).toEqual(['a > tests > adds_more']);
    expect(await namesRun('src/a.rs', `${whole} -- --skip more`)).toEqual(['a > tests > adds']);
    expect(await namesRun('src/a.rs', `${whole} --test alpha`)).toEqual([]);
    expect(await namesRun('till/tests/alpha.rs', whole)).toEqual(['opens']);
    expect(await namesRun('till/tests/alpha.rs', 'cargo test')).toEqual([]);
    expect(await namesRun('src/data/mod.rs', `${whole} --doc`)).toEqual(['doctest data::one', 'doctest data::one #2']);
  });

  it('says that results are missing where cargo stopped at the first failing binary', async () => {
    const { run } = project();
    expect((await run()).report.isComplete).toBe(false);
    expect((await run({ tolerated: [] })).report.isComplete).toBe(true);
  });

  it('says that results are missing where the config makes cargo quiet', async () => {
    const { run } = project({ '.cargo/config.toml': '[term]\nquiet = true\n' });
    expect((await run({ only: ['tests/alpha.rs'] })).report.isComplete).toBe(false);
  });

  it('never tolerates a harness of the project’s own', async () => {
    const { run } = project({
      'Cargo.toml': `${files['Cargo.toml']}[[test]]\nname = "aaa"\nharness = false\n`,
      'tests/aaa.rs': 'fn main() { panic!("own harness") }',
    });
    for (const command of ['cargo test', 'cargo test | cat']) {
      const result = await run({ tolerated }, command);
      expect(exitCode(result)).toBe(101);
      expect(failuresOf(result.report).at(-1)).toMatchObject({ file: 'tests/aaa.rs', name: '' });
      expect(outcomes(result)).toContain('tests/alpha.rs: sorts: passed');
    }
  });

  it('keeps the project’s runner, and shows the tests nothing of the adapter', async () => {
    const { box, run } = project({
      '.cargo/config.toml': `[target.'cfg(all())']\nrunner = "./wrap"\n`,
      wrap: '#!/bin/sh\nenv > ../env\necho direct > /dev/stdout\nexec "$@"\n',
    });
    const result = await run({}, 'cargo test --test alpha');
    expect(outcomes(result)).toEqual(['tests/alpha.rs: sorts: passed']);
    expect(result.log).toContain('direct');
    expect(box.read('../env')).not.toMatch(/REALCHECK_(?:TESTS|NODE)|realcheck-tests|realcheck-checkout-\S+\/bin/);
  });

  it('prints what cargo alone prints', async () => {
    const many = Array.from({ length: 100 }, (_, at) => [`t${at}`, at === 95 ? fails : '']);
    const own = project({ 'tests/many.rs': source(many) });
    own.box.exec('cargo', ['test', '--no-run'], { env });
    for (const form of ['--', '-q --', '-- -q', '-q -- --nocapture']) {
      for (const merge of ['', '2>&1']) {
        const command = `cargo test --no-fail-fast --tests ${form} --test-threads 1 ${merge}`;
        const { alone, observed } = await printedBothWays(own, command, env);
        expect.soft(observed, command).toBe(alone);
      }
    }
  });
});
