import { expect, test } from 'vitest';
import { sandbox } from '../../support/sandbox.ts';
import { throughLifecycle, tool, withoutTeamFiles } from './lifecycle.ts';

const PYTHON = { 'shop/__init__.py': '"""Prices."""\n\nCENTS = 100\n', '.gitignore': '__pycache__\n*.egg-info\n' };
const PYTHON_WITH_BACKENDS = '"$(dirname "$(command -v hatchling)")/python"';
const pyproject = (backend) =>
  `[build-system]\nrequires = []\nbuild-backend = "${backend}"\n\n` +
  '[project]\nname = "shop"\nversion = "1.0"\ndescription = "Prices"\n';

function expectSamePackage(box, line, member) {
  // Cargo and setuptools-scm take every file that git tracks.
  const isTracked = (name) => /\.realcheck\/(?:config\.yaml|\.gitignore)$/.test(name);
  const look = () => withoutTeamFiles(tool(box, line).stdout).filter((name) => !isTracked(name));
  const { before, used, removed } = throughLifecycle(box, look);
  expect(before).toContain(member);
  expect(used).toEqual(before);
  expect(removed).toEqual(before);
}

test.each(['hatchling.build', 'setuptools.build_meta', 'poetry.core.masonry.api', 'flit_core.buildapi'])(
  'a source distribution by %s gains nothing',
  (backend) => {
    const box = sandbox({ ...PYTHON, 'pyproject.toml': pyproject(backend) });
    const line = `${PYTHON_WITH_BACKENDS} -m build -snx -o ../out >/dev/null && tar -tf ../out/*.tar.gz`;
    expectSamePackage(box, line, 'shop-1.0/shop/__init__.py');
  },
);

test('a crate gains nothing', () => {
  const manifest = '[package]\nname = "shop"\nversion = "1.0.0"\nedition = "2021"\n';
  const box = sandbox({ 'Cargo.toml': manifest, 'src/lib.rs': '', '.gitignore': 'target\nCargo.lock\n' });
  expectSamePackage(box, 'cargo package --list --offline', 'src/lib.rs');
});

test("Python's tools, yamllint and shellcheck say what they said", () => {
  const box = sandbox({ ...PYTHON, 'test_shop.py': 'def test_shop():\n    pass\n', 'run.sh': '#!/bin/sh\necho\n' });
  const lines = [
    'ruff check --no-cache .',
    'ruff format --no-cache --check . >/dev/null',
    'flake8',
    'black --check .',
    'mypy --cache-dir=/dev/null .',
    'pytest -q --co -p no:cacheprovider | grep ::',
    'yamllint --strict .',
    'find . -path ./.git -prune -o -type f \\( -name "*.sh" -o -perm -u+x \\) -exec shellcheck {} +',
  ];
  const look = () => Object.fromEntries(lines.map((line) => [line, tool(box, line)]));
  const { before, used, removed } = throughLifecycle(box, look);
  for (const line of lines) expect(before[line].status, before[line].said).toBe(0);
  expect(used).toEqual(before);
  expect(removed).toEqual(before);
});
