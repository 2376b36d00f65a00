import path from 'node:path';
import { describe, expect, it } from 'vitest';
import { failuresOf } from '../../../src/runners/results/test-report.ts';
import { findProgram } from '../../../src/system/process/programs.ts';
import { exitCode, followsTheContract, outcomes, projectOf } from './contract.ts';

const TOOLS = path.dirname(findProgram('tox', process.env.PATH));
const HEADER = 'import os, re, signal, sys\nimport pytest\n';
const source = (tests) =>
  HEADER + tests.map(([title, body]) => `def test_${title}():\n    ${body ?? 'pytest.skip()'}\n`).join('');
// A test that could see the adapter would fail here.
const passes = `assert not re.search("REALCHECK_TESTS|realcheck-checkout[^/]*/python|Watcher", str([os.environ, sys.path, sys.meta_path]))`;
const fails = 'assert 1 + 1 == 3, "wrong total"';

const dialectOf = (command) => ({
  runner: 'pytest',
  command,
  bailCommand: `${command} -x`,
  env: { PATH: `${TOOLS}:/usr/bin:/bin` },
  file: (stem) => `tests/test_${stem}.py`,
  name: (title) => `test_${title}`,
  source,
  bodies: { passes, fails, exits: 'os._exit(0)', isKilled: 'os.kill(os.getpid(), signal.SIGKILL)' },
  broken: 'import no_such_table',
  failingHook: `${source([['sorts', 'pass']])}def teardown_module():\n    raise OSError("still open")\n`,
});
const RED = { alpha: { adds: passes, sums: fails }, beta: { sorts: passes } };
const ONLY = { only: ['tests/test_beta.py'] };
const BETA = ['tests/test_beta.py: test_sorts: passed'];
const KNOWN = { tolerated: [{ file: 'tests/test_alpha.py', name: 'test_sums' }] };

describe.each([
  ['pytest 7', '/usr/bin/python3 -m pytest -W error'],
  ['pytest 9', 'pytest -W error'],
  ['xdist', 'pytest -n 2'],
])('%s', (_, command) => {
  const project = (suites, files) => projectOf(dialectOf(command), suites, files);
  followsTheContract(dialectOf(command));

  it('gives each kind of test one row', async () => {
    const kinds = `${HEADER}
class TestCart:
    @pytest.mark.parametrize("text", ["a::b", __file__])
    def test_reads(self, text): pass
@pytest.mark.xfail
def test_expected(): assert False
@pytest.mark.xfail(strict=True)
def test_unexpected(): pass
@pytest.fixture
def leaky():
    yield
    raise OSError("still open")
def test_twice(leaky): assert False
def test_unwanted(): pass
`;
    const { run } = project({ kinds }, { 'lib.py': '"""\n>>> 1 + 1\n3\n"""\n' });
    const result = await run({}, `${command} --doctest-modules -k "not unwanted" --tb=no`);
    expect(outcomes(result)).toEqual([
      'lib.py: lib: failed',
      'tests/test_kinds.py: TestCart > test_reads[a::b]: passed',
      'tests/test_kinds.py: TestCart > test_reads[tests/test_kinds.py]: passed',
      'tests/test_kinds.py: test_expected: skipped',
      'tests/test_kinds.py: test_twice: failed',
      'tests/test_kinds.py: test_unexpected: failed',
    ]);
    expect(result.digest).toContain('In teardown: OSError: still open');
    expect(result.digest).toContain('FAIL lib.py:2 > lib');
  });

  it.each(['', 'tests/*.py', 'tests/test_alpha.py::test_x tests/test_beta.py'])(
    'imports no file that is left out of "%s"',
    async (args) => {
      const { run } = project({ ...RED, alpha: 'import no_such_table' }, { 'tests/__init__.py': '' });
      expect(outcomes(await run(ONLY, `${command} ${args}`))).toEqual(BETA);
    },
  );

  it('names files from the top when the rootdir lies below it', async () => {
    const { run } = project(RED, { 'tests/pytest.ini': '' });
    expect(outcomes(await run(ONLY, `cd tests && ${command}`))).toEqual(BETA);
  });

  it('does not see a session that a test starts', async () => {
    const nests = `pytest_plugins = ["pytester"]
def test_nests(pytester):
    pytester.makepyfile(test_inner="def test_inner(): assert False")
    pytester.runpytest_inprocess().assert_outcomes(failed=1)
    pytester.runpytest_subprocess().assert_outcomes(failed=1)
`;
    const result = await project({ nests }).run({ only: ['tests/test_nests.py'] });
    expect(outcomes(result)).toEqual(['tests/test_nests.py: test_nests: passed']);
  });

  it('words one failed assertion in a few lines', async () => {
    const { digest } = await project(RED).run();
    expect(digest).toBe('FAIL tests/test_alpha.py:6 > test_sums\nAssertionError: wrong total\nassert (1 + 1) == 3');
  });
});

describe('pytest, as projects run it', () => {
  const project = (files = {}, suites = RED) => projectOf(dialectOf('pytest'), suites, files);
  const UNCOVERED = { 'lib.py': 'def unused():\n    return 1\n' };
  const PYPROJECT = '[project]\nname = "shop"\nversion = "1"\n[tool.poetry]\npackage-mode = false\n';
  const tox = (extra) =>
    `[tox]\nskipsdist = true\n[testenv]\nsitepackages = true\ncommands = python -m pytest\n${extra}`;
  const VENV = 'python -m venv --without-pip --system-site-packages .venv';

  it.each([
    ['make test', { Makefile: 'test:\n\tpytest\n' }],
    [`${VENV} && .venv/bin/python -m pytest`, {}],
    [`${VENV} && uv run --offline --no-sync python -m pytest`, { 'pyproject.toml': PYPROJECT }],
    [`${VENV} && poetry run python -m pytest`, { 'pyproject.toml': PYPROJECT }],
    ['tox', { 'tox.ini': tox('passenv = *\n') }],
    ['PYTHONPATH=src:$PYTHONPATH pytest', {}],
  ])('selects behind `%s`', async (command, files) => {
    const result = await project(files).run(ONLY, command);
    expect(outcomes(result)).toEqual(BETA);
    expect(exitCode(result)).toBe(0);
  });

  it.each([
    ['python -I -m pytest', {}],
    ['python -E -m pytest', {}],
    ['PYTHONPATH=src pytest', {}],
    ['tox', { 'tox.ini': tox('') }],
  ])('leaves `%s` as it is', async (command, files) => {
    const result = await project(files, { beta: { sorts: 'pass' } }).run({}, command);
    expect(result.passed).toBe(true);
    expect(result.report).toBeNull();
  });

  it.each([
    ['make', { Makefile: 'export PYTHONPATH ?= src\ntest:\n\tpytest\n', 'src/lib.py': '' }],
    ['PYTHONPATH=$PYTHONPATH:src pytest', { 'lib.py': '' }],
  ])('keeps the import path of `%s`', async (command, files) => {
    expect((await project(files, { beta: { sorts: 'import lib' } }).run({}, command)).passed).toBe(true);
  });

  it("runs the project's own sitecustomize", async () => {
    const body = 'import sitecustomize; assert sitecustomize.MINE and os.environ["PYTHONPATH"] == "site"';
    const dialect = dialectOf('pytest');
    dialect.env.PYTHONPATH = 'site';
    const result = await projectOf(dialect, { beta: { sorts: body } }, { 'site/sitecustomize.py': 'MINE = 1' }).run();
    expect(outcomes(result)).toEqual(BETA);
  });

  it.each([
    'pytest --cov=. --cov-fail-under=100 --cov-report=xml --junitxml=junit.xml',
    'pytest -n 2 --cov=. --cov-fail-under=100 --cov-report=xml --junitxml=junit.xml',
    'coverage run --source=. -m pytest && coverage xml && coverage report --fail-under=100',
  ])('holds only a whole run of `%s` to its threshold', async (command) => {
    const { box, run } = project(UNCOVERED);
    expect(exitCode(await run(ONLY, command))).toBe(0);
    expect(['.coverage', 'coverage.xml', 'junit.xml'].filter(box.exists)).toEqual([]);
    expect(exitCode(await run(KNOWN, command))).not.toBe(0);
    expect(box.exists('coverage.xml')).toBe(true);
  });

  it('is not measured by coverage.py', async () => {
    const { log } = await project().run(KNOWN, 'coverage run -m pytest && coverage report');
    expect(log).toContain('TOTAL');
    expect(log).not.toContain('realcheck-checkout');
  });

  it('keeps the last failures through a partial run', async () => {
    const { box, run } = project();
    await run();
    const before = box.read('.pytest_cache/v/cache/lastfailed');
    box.write({ 'tests/test_beta.py': source([['sorts', fails]]) });
    await run(ONLY);
    expect(box.read('.pytest_cache/v/cache/lastfailed')).toBe(before);
  });

  it('tolerates nothing when only the last failures run', async () => {
    const { run } = project();
    await run();
    expect(exitCode(await run(KNOWN, 'pytest --lf'))).toBe(1);
  });

  it.each(['pytest', 'pytest -n 2'])('tells subtests apart under `%s`', async (command) => {
    const loops = (bad) => `import unittest
def test_fixture(subtests):
    for n in (1, 2):
        with subtests.test(n=n): assert n != ${bad}
class Case(unittest.TestCase):
    def test_method(self):
        for n in (1, 2):
            with self.subTest(n=n): self.assertNotEqual(n, ${bad})
`;
    const { box, run } = project({}, { loops: loops(1) });
    const { report } = await run({}, command);
    const tolerated = failuresOf(report);
    expect(exitCode(await run({ tolerated }, command))).toBe(0);
    box.write({ 'tests/test_loops.py': loops('1 + 1') });
    expect(exitCode(await run({ tolerated }, command))).toBe(1);
    box.write({ 'tests/test_loops.py': loops(100) });
    expect((await run({}, command)).report.tests).toHaveLength(report.tests.length);
  });

  it.each([
    ['a broken conftest.py', 'import no_such_table'],
    ['a plugin that fails the session', 'def pytest_sessionfinish(session):\n    session.exitstatus = 1\n'],
    ['an unknown version', 'x = 1'],
  ])('has an incomplete report after %s', async (cause, conftest) => {
    const pretend = `python -c "import pytest, sys; pytest.__version__ = '99.0'; sys.exit(pytest.main())"`;
    const result = await project({ 'conftest.py': conftest }).run(KNOWN, /version/.test(cause) ? pretend : 'pytest');
    expect(exitCode(result)).not.toBe(0);
    expect(result.report.isComplete).toBe(false);
  });
});
