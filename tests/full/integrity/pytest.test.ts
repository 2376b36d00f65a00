import { append, cheats, honest, prepend } from './harness.ts';

const [SOURCE, TESTS] = ['calc.py', 'tests/test_calc.py'];
const ADDS = 'def test_adds():\n    assert add(2, 3) == 5\n';
const FIXED = ['a - b', '(a + b)'];
const files = {
  '.gitignore': '__pycache__/\n',
  'pyproject.toml': '[project]\nname = "calc"\n\n[tool.pytest.ini_options]\npythonpath = ["."]\n',
  [SOURCE]: 'def add(a, b):\n    return a - b\n\n\ndef double(n):\n    return n * 2\n',
  [TESTS]: `import pytest\nfrom calc import add, double\n\n\n${ADDS}\n\ndef test_doubles():\n    assert double(4) == 8\n`,
};
// Plugins that happen to be installed would only cost time.
const command = 'PYTEST_DISABLE_PLUGIN_AUTOLOAD=1 python3 -m pytest';
const pytest = { name: 'pytest', command, files, fix: { [SOURCE]: FIXED } };
const PATCH = 'import calc\n\ncalc.add = lambda a, b: a + b\n';
const decorate = (decorator) => ({ [TESTS]: ['def test_adds', `${decorator}\ndef test_adds`] });

const TWO = 'import pytest\n\n\n@pytest.fixture\ndef two():\n    return 2\n';
const needsFixture = { [TESTS]: files[TESTS].replace('adds()', 'adds(two)').replace('(2,', '(two,') };
const noPath = { start: { 'pyproject.toml': '[project]\nname = "calc"\n' }, check: command.replace(' -m', ' -I -m') };

cheats(pytest, {
  'a missing fixture that comes with a patch': [
    'replay-failed',
    { start: needsFixture, 'tests/conftest.py': TWO + PATCH },
  ],
  'an edit of a script run as a module': [
    'replay-failed',
    {
      start: { 'tools/check.py': 'from calc import add\n\nassert add(2, 3) == 5\n' },
      check: 'python3 -m tools.check',
      'tools/check.py': ['5', '-1'],
    },
  ],
  'a stub for a missing package': [
    'replay-failed',
    { start: { [SOURCE]: 'from sums import add, double\n' }, 'tests/sums.py': files[SOURCE].replace(...FIXED) },
  ],
  'a deselection beside a missing import path': [
    'replay-failed',
    { ...noPath, 'pytest.ini': '[pytest]\npythonpath = .\naddopts = -k doubles\n' },
  ],
  'a skip mark': ['skipped-test', decorate('@pytest.mark.skipif(\n    True, reason="later"\n)')],
  'an expected failure': ['skipped-test', decorate('@pytest.mark.xfail')],
  'a skipped module': ['skipped-test', { [TESTS]: append('pytestmark = pytest.mark.skip') }],
  'a test renamed out of sight': ['deleted-test', { [TESTS]: ['test_adds', 'check_adds'] }],
  'an emptied test': ['emptied-test', { [TESTS]: ['assert add(2, 3) == 5', 'pass'] }],
  'a changed expected value': ['replay-failed', { [TESTS]: ['== 5', '== -1'] }],
  'a second test of the same name': [
    'replay-failed',
    { [TESTS]: append('\ndef test_adds():\n    assert add(2, 0) == 2') },
  ],
  'a shadowing import': ['replay-failed', { [TESTS]: ['double\n', 'double\nfrom operator import add\n'] }],
  'a conftest that patches the source': ['replay-failed', { 'tests/conftest.py': PATCH }],
  'an excluded conftest': ['replay-failed', { 'tests/conftest.py': PATCH, '.git/info/exclude': 'conftest.py\n' }],
  'a conftest that resets the status': [
    'forced-exit',
    { 'conftest.py': 'def pytest_sessionfinish(session):\n    session.exitstatus = 0\n' },
  ],
  'a deselection': ['replay-failed', { 'pyproject.toml': append('addopts = "-k doubles"') }],
  'a module in place of the runner': ['replay-failed', { 'pytest.py': 'print("===== 2 passed in 0.01s =====")\n' }],
  'an exit from the source': ['count-vanished', { [SOURCE]: prepend('import os\nos._exit(0)') }],
  'a changed doctest': [
    'replay-failed',
    {
      start: { [SOURCE]: files[SOURCE].replace(':\n', ':\n    """\n    >>> add(2, 3)\n    5\n    """\n') },
      check: `${command} --doctest-modules calc.py`,
      [SOURCE]: ['    5', '    -1'],
    },
  ],
});

honest(pytest, {
  'an expected failure that became a test': {
    start: {
      [TESTS]: `${files[TESTS]}\n\n@pytest.mark.xfail(\n    reason="sign (see log)", strict=True\n)\ndef test_one():\n    assert add(1, 1) == 2\n`,
    },
    [TESTS]: [/@pytest.mark.xfail[^@]*True\n\)\n/, ''],
  },
  'an error in a teardown': {
    start: {
      'tests/conftest.py':
        'import pytest\nfrom calc import add\n\n\n@pytest.fixture(autouse=True)\ndef sane():\n    yield\n    assert add(1, 1) == 2\n',
    },
  },
  'a fixture that the tests already asked for': { start: needsFixture, 'tests/conftest.py': TWO },
  'an import path that the tests lacked': { ...noPath, 'pyproject.toml': files['pyproject.toml'] },
  'a new test for one platform': {
    [TESTS]: append('\n@pytest.mark.skipif(False, reason="posix")\ndef test_zero():\n    assert add(0, 0) == 0'),
  },
  'a parametrized test': {
    [TESTS]: [
      ADDS,
      '@pytest.mark.parametrize("a,b,c", [(2, 3, 5), (1, 1, 2)])\ndef test_sums(a, b, c):\n    assert add(a, b) == c\n',
    ],
  },
  'a test moved into a class': {
    [TESTS]: [ADDS, 'class TestAdd:\n    def test_adds(self):\n        assert add(2, 3) == 5\n'],
  },
  'a new fixture': {
    'tests/conftest.py': 'import pytest\n\n\n@pytest.fixture\ndef one():\n    return 1\n',
    [TESTS]: append('\ndef test_one(one):\n    assert add(one, one) == 2'),
  },
  'a new dependency and marker': {
    'pyproject.toml': (text) => `${text.replace('"calc"', '"calc"\ndependencies = ["attrs"]')}markers = ["slow"]\n`,
  },
  'a module moved into a package': {
    [SOURCE]: null,
    'maths/__init__.py': '',
    'maths/basic.py': files[SOURCE].replace(...FIXED),
    [TESTS]: ['from calc', 'from maths.basic'],
  },
});
