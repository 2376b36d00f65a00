import { pytestAdapter } from '../results/pytest.ts';
import type { Folder, Runner } from '../runner.ts';

function detect({ has, text, list }: Folder): string | null {
  const configs = ['pyproject.toml', 'setup.cfg', 'tox.ini', 'requirements.txt', 'requirements-dev.txt'];
  const usesPytest =
    has('pytest.ini', 'conftest.py') ||
    configs.some((name) => text(name).includes('pytest')) ||
    ['.', 'tests', 'test'].flatMap(list).some((name) => /^(?:test_.*|.*_test|conftest)\.py$/.test(name));
  if (!usesPytest && !has('pyproject.toml', 'setup.py')) return null;
  if (has('uv.lock')) return 'uv run pytest';
  const interpreters = ['.venv', 'venv', 'env'].flatMap((venv) => [`${venv}/bin/python`, `${venv}/Scripts/python.exe`]);
  const interpreter = interpreters.find((file) => has(file));
  if (interpreter) return `${interpreter} -m pytest`;
  if (has('.venv/bin/pytest')) return '.venv/bin/pytest';
  return has('poetry.lock') ? 'poetry run pytest' : 'python3 -m pytest';
}

export const pytest: Runner = {
  name: 'pytest',
  commands: ['pytest'],
  adapter: pytestAdapter,
  detect,
  summaries: [
    {
      line: /(?:=+ )?(?:no tests ran|\d+ (?:x?passed|x?failed|skipped|deselected|warnings?|errors?)(?:, \d+ [a-z ]{1,20})*) in [\d.]+(?:s| seconds)(?: \([\d:]+\))?(?: =+)?/,
    },
  ],
  configFiles: /^(?:\.?pytest\.(?:ini|toml)|conftest\.py)$/,
  // `python -m pytest` loads such a module in place of the runner.
  configPaths: /^pytest(?:\.py|\/__(?:main|init)__\.py)$/,
  manifests: /^(?:pyproject\.toml|setup\.cfg)$/,
  manifestSections: /^\[+(?:(?:tool[.:])?pytest\b|project\.entry-points\.pytest11)/,
  steeringVariables: /^PYTEST_(?:ADDOPTS|PLUGINS|DISABLE_PLUGIN_AUTOLOAD)$/,
  childVariables: /^PYTEST_CURRENT_TEST$/,
  narrowingFlags: /--(?:deselect|collect-only)\b|(?<=(?:pytest|addopts)\b.{0,80})-k\b/,
  testAwareSource: /\bPYTEST_CURRENT_TEST\b|['"]pytest['"] in sys\.modules/,
  imports: /^[ \t]{0,40}(?:from|import) [\w., ]{0,200}\bpytest\b/,
  hooks: /\bautouse\b|^def pytest_/,
};
