import fs from 'node:fs';
import path from 'node:path';
import { parseJson } from '../project/formats/stored.ts';
import { listDir, readText } from '../system/files.ts';

interface Folder {
  has(...names: string[]): boolean;
  text(name: string): string;
  list(name: string): string[];
}

const LOCKFILES = { pnpm: ['pnpm-lock.yaml'], yarn: ['yarn.lock'], bun: ['bun.lock', 'bun.lockb'] };

function nodeCheck({ has, text }: Folder): string | null {
  const manifest = parseJson(text('package.json')) as
    | { packageManager?: unknown; scripts?: { test?: unknown } }
    | undefined;
  const manager =
    /^(npm|pnpm|yarn|bun)@/.exec(String(manifest?.packageManager))?.[1] ??
    Object.entries(LOCKFILES).find(([, lockfiles]) => has(...lockfiles))?.[0] ??
    'npm';
  const script = manifest?.scripts?.test;
  const hasScript = typeof script === 'string' && script.trim() !== '' && !script.includes('no test specified');
  // "bun test" is Bun's own runner and ignores the script.
  if (manager === 'bun') return hasScript ? 'bun run test' : 'bun test';
  return hasScript ? `${manager} test` : null;
}

function pythonCheck({ has, text, list }: Folder): string | null {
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

function cargoCheck({ has, text }: Folder): string | null {
  if (!has('Cargo.toml')) return null;
  // Beside a root package, plain "cargo test" leaves the other members out.
  return text('Cargo.toml').includes('[workspace]') ? 'cargo test --workspace' : 'cargo test';
}

function goCheck({ has }: Folder): string | null {
  return has('go.mod') ? 'go test ./...' : null;
}

function mavenCheck({ has }: Folder): string | null {
  if (!has('pom.xml')) return null;
  return has('mvnw') ? './mvnw test' : 'mvn test';
}

function gradleCheck({ has }: Folder): string | null {
  if (!has('build.gradle', 'build.gradle.kts', 'settings.gradle', 'settings.gradle.kts')) return null;
  return has('gradlew') ? './gradlew test' : 'gradle test';
}

function makeCheck({ text }: Folder): string | null {
  const makefile = text('GNUmakefile') || text('Makefile') || text('makefile');
  const target = ['test', 'check'].find((name) => new RegExp(`^${name} *:(?!=)`, 'm').test(makefile));
  return target ? `make ${target}` : null;
}

/** The test commands that the project's files suggest, likeliest first. */
export function detectChecks(root: string): string[] {
  const isFile = (name: string): boolean =>
    fs.existsSync(path.join(root, name)) && fs.statSync(path.join(root, name)).isFile();
  const folder: Folder = {
    has: (...names) => names.some(isFile),
    text: (name) => (isFile(name) && readText(path.join(root, name))) || '',
    list: (name) => listDir(path.join(root, name)),
  };
  const detectors = [nodeCheck, cargoCheck, goCheck, mavenCheck, gradleCheck, pythonCheck, makeCheck];
  return detectors.map((detect) => detect(folder)).filter((command) => command !== null);
}
