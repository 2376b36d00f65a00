import { describe, expect, it } from 'vitest';
import { exitCode, followsTheContract, outcomes, projectOf } from './contract.ts';
import { borpIn, jestIn, mochaIn, nodeTest, vitestIn } from './javascript.ts';

const mocha = mochaIn('tests/full');
const jest = jestIn('tests/full');
const vitest = vitestIn('.');
const borp = borpIn('tests/full');
const { passes, fails } = nodeTest.bodies;
const suites = { alpha: { sums: fails }, beta: { sorts: passes } };
const known = (dialect) => ({ tolerated: [{ file: dialect.file('alpha'), name: 'sums' }] });
const onlyBeta = (dialect) => ({ only: [dialect.file('beta')] });

describe('mocha', () => followsTheContract(mocha));
describe('mocha --parallel', () => followsTheContract(mochaIn('tests/full', '--parallel --jobs 2')));
describe('jest', () => followsTheContract(jest));
describe('vitest', () => followsTheContract(vitest));
describe('borp', () => followsTheContract(borp));

it.each([
  [mocha, '--reporter json --reporter-option output=report.json'],
  [jest, '--json --outputFile report.json'],
  [borp, '--reporter tap:report.json'],
  [vitest, '--reporter json --outputFile report.json'],
])("$0.runner writes the user's report only for a whole run", async (dialect, options) => {
  const { box, run } = projectOf(dialect, suites);
  await run(onlyBeta(dialect), `npm test -- ${options}`);
  expect(box.exists('report.json')).toBe(false);
  await run({}, `npm test -- ${options}`);
  expect(box.read('report.json')).toContain('wrong total');
});

it.each([
  [mocha, '--retries 1', ''],
  [jest, '', 'jest.retryTimes(1);'],
  [vitest, '--retry 1', ''],
])('$0.runner reports a retried test once', async (dialect, options, setup) => {
  const alpha = `let tries = 0; ${setup}\n${dialect.source([['settles', `if (!tries++) ${fails}`]], 'alpha')}`;
  const result = await projectOf(dialect, { alpha }).run({}, `npm test -- ${options}`);
  expect(outcomes(result)).toEqual([`${dialect.file('alpha')}: settles: passed`]);
});

it.each([jest, vitest])('$runner writes a new snapshot only in a whole run', async (dialect) => {
  const header = dialect === vitest ? "import { expect } from 'vitest';" : '';
  const tests = [
    ['shows', 'expect(1).toMatchSnapshot();'],
    ['sums', fails],
  ];
  const { box, run } = projectOf(dialect, { beta: `${header}\n${dialect.source(tests, 'beta')}` });
  const part = await run({ ...onlyBeta(dialect), keepsSnapshots: true }, 'env -u CI npm test');
  expect(outcomes(part)).toEqual([`${dialect.file('beta')}: shows: skipped`, `${dialect.file('beta')}: sums: failed`]);
  expect(box.exists('test/__snapshots__')).toBe(false);
  await run({}, 'env -u CI npm test');
  expect(box.exists('test/__snapshots__')).toBe(true);
});

it.each([mocha, jest, vitest])('$runner selects among the files that the command names', async (dialect) => {
  const only = [dialect.file('alpha'), dialect.file('beta')];
  const result = await projectOf(dialect, suites).run({ only }, `npm test -- ${dialect.file('beta')}`);
  expect(outcomes(result)).toEqual([`${dialect.file('beta')}: sorts: passed`]);
});

it('mocha keeps the setup files of a selected test, and follows itself when it starts again', async () => {
  const files = { 'test/_setup.js': 'before(() => { globalThis.ready = true; });' };
  const { run } = projectOf(mocha, { ...suites, beta: { sorts: 'ready;' } }, files);
  expect(outcomes(await run(onlyBeta(mocha), 'npm test -- --expose-gc'))).toEqual(['test/beta.test.js: sorts: passed']);
});

it('leaves a version that it does not know alone', async () => {
  const files = {
    'vendor/mocha/package.json': { version: '99.0.0' },
    'vendor/mocha/bin/mocha.js': 'process.exitCode = 3;',
  };
  const result = await projectOf(mocha, {}, files).run(known(mocha), 'node vendor/mocha/bin/mocha.js');
  expect(exitCode(result)).toBe(3);
  expect(result.report).toMatchObject({ isComplete: false, canSelect: false });
});

describe.each([
  [mocha, 'node_modules/.bin/c8 --all --100 npm test'],
  [borp, `echo '{"all":true}' > .c8rc.json; npm test -- --coverage --check-coverage --coverage-html`],
  [jest, `npm test -- --coverage --collectCoverageFrom lib.js --coverageThreshold '{"global":{"lines":100}}'`],
])('a coverage threshold on $0.runner', (dialect, command) => {
  const project = () => projectOf(dialect, suites, { 'lib.js': 'exports.unused = () => 1;' });

  it('is not tripped by a partial run, which writes no coverage', async () => {
    const { box, run } = project();
    expect(exitCode(await run(onlyBeta(dialect), command))).toBe(0);
    expect(box.exists('coverage')).toBe(false);
  });

  it('still fails beside a tolerated failure', async () => {
    expect(exitCode(await project().run(known(dialect), command))).toBe(1);
  });
});

describe('behind make', () => {
  const make = (Makefile) => projectOf(nodeTest, suites, { Makefile });

  it.each([onlyBeta(nodeTest), known(nodeTest)])('leaves no stamp of a pass after %j', async (request) => {
    const { box, run } = make('.tested: test/*.js\n\tnode --test\n\t@touch $@\n');
    const result = await run(request, 'make .tested');
    expect(box.exists('.tested')).toBe(false);
    expect(result.report.canSelect).toBe(false);
  });

  it('selects where only the set-up has a stamp', async () => {
    const { run } = make('test: .ready\n\tnode --test\n.ready:\n\ttouch $@\n.PHONY: test\n');
    expect(outcomes(await run(onlyBeta(nodeTest), 'make test'))).toEqual(['test/beta.test.js: sorts: passed']);
  });
});

describe('a workspace with two runners', () => {
  const workspace = () => {
    const { box, run } = projectOf(
      mocha,
      {},
      {
        'package.json': { name: 'shop', packageManager: 'pnpm@10.34.11' },
        '.npmrc': 'manage-package-manager-versions=false\n',
        '.gitignore': 'node_modules\n.turbo\n',
        'pnpm-workspace.yaml': 'packages: [packages/*]\n',
        'pnpm-lock.yaml': "lockfileVersion: '9.0'\nimporters:\n  .: {}\n  packages/cart: {}\n  packages/till: {}\n",
        'turbo.json': { tasks: { test: {} } },
        Makefile: 'check:\n\tcd packages/cart && node --test\n\tcd packages/till && mocha\n',
        'packages/cart/package.json': { name: 'cart', scripts: { test: 'node --test' } },
        'packages/cart/test/cart.js': nodeTest.source([['sums', fails]], ''),
        'packages/till/package.json': { name: 'till', scripts: { test: 'mocha' } },
        'packages/till/test/till.js': mocha.source([['opens', passes]], ''),
      },
    );
    box.git('init', '-q');
    const prefix = 'export PATH="$PWD/node_modules/.bin:$PATH" TURBO_TELEMETRY_DISABLED=1 TURBO_NO_UPDATE_NOTIFIER=1;';
    return { box, prefix, run: (tests, command) => run(tests, `${prefix} ${command}`) };
  };
  const tolerated = [{ file: 'packages/cart/test/cart.js', name: 'sums' }];
  const only = ['packages/till/test/till.js'];

  it.each(['pnpm -r test', 'turbo run test', 'make check'])('follows requests behind %s', async (command) => {
    const { run } = workspace();
    expect(outcomes(await run({ only }, command))).toEqual(['packages/till/test/till.js: opens: passed']);
    const whole = await run({ tolerated }, command);
    expect(whole.report.tests).toHaveLength(2);
    expect(exitCode(whole)).toBe(0);
  });

  it.each(['', '--force', '--no-cache', '--cache local:rw'])('leaves turbo %s no pass to replay', async (options) => {
    const { run } = workspace();
    expect(exitCode(await run({ only }, `turbo run test ${options}`))).toBe(0);
    expect(exitCode(await run({ tolerated }, `turbo run test ${options}`))).toBe(0);
    expect(exitCode(await run({}, 'turbo run test'))).toBe(1);
  });

  it("keeps turbo's task hashes", async () => {
    const { box, prefix, run } = workspace();
    box.exec('sh', ['-c', `${prefix} turbo run test --filter till`]);
    expect((await run({}, 'turbo run test --filter till | tee -a "$HOME/said"')).ending.code).toBe(0);
    expect(box.read('../said')).toContain('cache hit');
  });
});
