import { describe, expect, it } from 'vitest';
import { failuresOf, idOf } from '../../../src/runners/results/test-report.ts';
import { type Dialect, exitCode, followsTheContract, outcomes, projectOf } from './contract.ts';
import { goEnv, printedBothWays } from './toolchains.ts';

const env = goEnv();
const HEAD =
  'package shop\n\nimport ("fmt"; "os"; "testing"; "time")\n\nvar _, _, _ = fmt.Print, os.Exit, time.Sleep\n';
const name = (title) => `Test${title[0].toUpperCase()}${title.slice(1)}`;
const source = (tests) =>
  HEAD + tests.map(([title, body]) => `func ${name(title)}(t *testing.T) {\n\t${body ?? 't.Skip()'}\n}\n`).join('');
const withMain = (after) => `${source([['sorts', '']])}func TestMain(m *testing.M) { m.Run(); ${after} }\n`;
const fails = 't.Error("wrong total")';
const go: Dialect = {
  runner: 'go test',
  command: 'go test ./...',
  bailCommand: 'go test -failfast ./...',
  env,
  files: { 'go.mod': 'module example.com/shop\n\ngo 1.22\n' },
  file: (stem) => `${stem}/${stem}_test.go`,
  name,
  source,
  bodies: {
    passes: '',
    fails,
    exits: 'os.Exit(0)',
    isKilled: 'p, _ := os.FindProcess(os.Getpid()); p.Kill(); time.Sleep(time.Minute)',
    leavesError: 'go func() { panic("late") }(); time.Sleep(time.Minute)',
  },
  broken: `${HEAD}func TestSorts(t *testing.T) { missing() }\n`,
  failingHook: withMain('fmt.Println("leak"); os.Exit(1)'),
};
const onePackage: Dialect = { ...go, file: (stem) => `${stem}_test.go`, bailCommand: undefined };
const sums = { file: 'alpha_test.go', name: 'TestSums' };

describe('a package for each file', () => followsTheContract(go));

describe('one package', () => {
  const project = (suites, files = {}) => projectOf(onePackage, suites, files);
  const suites = { alpha: { adds: '', sums: fails }, beta: { sorts: '', swaps: '', scans: '' } };

  it.each([
    ['go test', ['TestScans', 'TestSorts', 'TestSwaps']],
    ['go test -run "Adds|Sorts|Swaps" -skip Swaps .', ['TestSorts']],
    ['GOFLAGS=-run=Sums go test ./...', []],
    ['cd .. && go -C "my project" test . -args -test.run=Sw', ['TestSwaps']],
    ['make', ['TestScans', 'TestSorts', 'TestSwaps']],
  ])('selects a file under %s', async (command, names) => {
    const result = await project(suites, { Makefile: 'all:\n\tgo vet . && go test .\n' }).run(
      { only: ['beta_test.go'] },
      command,
    );
    expect(outcomes(result)).toEqual(names.map((test) => `beta_test.go: ${test}: passed`));
    expect(exitCode(result)).toBe(0);
  });

  it('tells tests of one name in two packages apart', async () => {
    const files = { 'sub/a_test.go': source([['sorts', fails]]), 'sub/b_test.go': source([['sums', '']]) };
    const result = await project({ alpha: { sums: fails }, beta: { sorts: '' } }, files).run({
      only: ['beta_test.go', 'sub/b_test.go'],
    });
    expect(outcomes(result)).toEqual(['beta_test.go: TestSorts: passed', 'sub/b_test.go: TestSums: passed']);
  });

  it('runs the whole package for a file of test methods', async () => {
    const beta = `${HEAD}type suite struct{}\nfunc (suite) TestSorts(t *testing.T) {}\n`;
    const result = await project({ alpha: { all: 't.Run("TestSorts", suite{}.TestSorts)' }, beta }).run({
      only: ['beta_test.go'],
    });
    expect(outcomes(result)).toContain('alpha_test.go: TestAll > TestSorts: passed');
  });

  it('writes a coverage profile for a whole run only', async () => {
    const { box, run } = project(suites, { 'shop.go': 'package shop\n\nfunc One() int { return 1 }\n' });
    await run({ only: ['beta_test.go'] }, 'go test -coverprofile cover.out ./...');
    expect(box.exists('cover.out')).toBe(false);
    await run({}, 'go test -coverprofile cover.out ./...');
    expect(box.exists('cover.out')).toBe(true);
  });

  it('counts a parent only where it fails by itself', async () => {
    const child = `t.Run("a/b c", func(t *testing.T) {\n${fails}\n})\nt.Run("ok", func(*testing.T) {})`;
    const result = await project({ alpha: { logs: `t.Log("start")\n${child}`, errs: `${child}\n${fails}` } }).run();
    expect(failuresOf(result.report).map((test) => test.name)).toEqual([
      'TestLogs > a/b_c',
      'TestErrs > a/b_c',
      'TestErrs',
    ]);
  });

  it.each([
    ['a panic', { sorts: 'var m map[int]int; m[1] = 1' }, '', 'nil map'],
    ['a timeout', { sorts: 'time.Sleep(time.Minute)' }, '-timeout 1s', 'timed out'],
    ['a vet failure', { sorts: 'fmt.Printf("%d", "x")' }, '', 'wrong type'],
    ['a failing TestMain', withMain('fmt.Println("leak"); os.Exit(1)'), '', 'leak'],
    ['a data race', { sorts: 'n := 0; go func() { n++ }(); n++; time.Sleep(time.Second / 5)' }, '-race', 'DATA RACE'],
  ])('names %s, and never tolerates it', async (_, beta, flags, words) => {
    const tolerated = [sums, { file: 'beta_test.go', name: 'TestSorts' }];
    const result = await project({ alpha: { sums: fails }, beta }).run({ tolerated }, `go test ${flags} ./...`);
    expect(exitCode(result)).toBe(1);
    expect(result.report.isComplete).toBe(false);
    expect(failuresOf(result.report).at(-1).message).toContain(words);
  });

  it('reports from the test cache, also for a test that reads PATH', async () => {
    const { run } = project({ alpha: { adds: 'os.Getenv("PATH")' } });
    await run();
    const result = await run();
    expect(result.log).toContain('(cached)');
    expect(outcomes(result)).toEqual(['alpha_test.go: TestAdds: passed']);
  });

  it('shows the tests nothing of the adapter', async () => {
    const body = 'for _, v := range os.Environ() { fmt.Println(v) }';
    const { box, run } = project({ alpha: { adds: body } });
    await run({}, 'go test > ../env');
    expect(box.read('../env')).not.toMatch(/REALCHECK_(?:TESTS|NODE)|realcheck-tests|realcheck-checkout-\S+\/bin/);
  });

  it('leaves benchmarks alone, and says that results are missing', async () => {
    const result = await project(suites).run({ tolerated: [sums] }, 'go test -bench . ./...');
    expect(exitCode(result)).toBe(1);
    expect(result.report).toMatchObject({ isComplete: false, canSelect: false });
  });
});

describe('output', () => {
  const nested = `t.Log("one\\ntwo"); fmt.Println("printed")
    t.Run("a", func(t *testing.T) { t.Run("deep", func(t *testing.T) { ${fails} }); t.Log("after") })
    t.Run("b", func(t *testing.T) { t.Skip("later") }); t.Log("end")`;
  const suites = {
    alpha: { adds: 't.Log("quiet"); fmt.Println("loud")', sums: nested },
    beta: { sorts: 'fmt.Println("unseen")' },
  };

  it.each([
    'go test -count=1 ./...',
    'go test -count=1 -v ./...',
    'go test -count=1 -json ./alpha | cat',
    'go test -count=1 -cover ./...',
    'cd alpha && go test',
    'cd beta && go test',
    'go test ./nowhere',
  ])('is the same for %s', async (command) => {
    const project = projectOf(go, suites, { 'bare/bare.go': 'package bare\n\nfunc One() int { return 1 }\n' });
    const { alone, observed } = await printedBothWays(project, command, env);
    expect(observed).toBe(alone);
  });

  it('is the same for a build that fails', async () => {
    const { alone, observed } = await printedBothWays(projectOf(go, { ...suites, beta: go.broken }), go.command, env);
    expect(observed).toBe(alone);
  });

  it('gives results under the command’s own -json -v', async () => {
    const { report } = await projectOf(go, suites).run({}, 'go test -json -v ./beta ./alpha -run "Sorts|Sums/a/deep"');
    expect(failuresOf(report).map(idOf)).toContainEqual({ file: go.file('alpha'), name: 'TestSums > a > deep' });
    expect(report.isComplete).toBe(true);
  });
});
