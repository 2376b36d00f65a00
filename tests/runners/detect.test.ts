import { expect, test } from 'vitest';
import { newConfigText } from '../../src/install/plan/config.ts';
import { parseConfig } from '../../src/project/config/load.ts';
import { detectChecks } from '../../src/runners/detect.ts';
import { sandbox } from '../support/sandbox.ts';

const node = { 'package.json': { scripts: { test: 'vitest' } } };

test.each([
  ['npm test', node],
  ['npm test', { 'package.json': `\uFEFF${JSON.stringify(node['package.json'])}` }],
  ['pnpm test', { ...node, 'pnpm-lock.yaml': '' }],
  ['yarn test', { ...node, 'yarn.lock': '' }],
  ['pnpm test', { 'package.json': { packageManager: 'pnpm@9.0.0', scripts: { test: 'x' } }, 'yarn.lock': '' }],
  ['bun run test', { ...node, 'bun.lock': '' }],
  ['bun test', { 'package.json': {}, 'bun.lockb': '' }],
  ['uv run pytest', { 'pyproject.toml': '', 'uv.lock': '' }],
  ['.venv/bin/python -m pytest', { 'tests/test_a.py': '', '.venv/bin/python': '' }],
  ['.venv/bin/pytest', { 'pytest.ini': '', '.venv/bin/pytest': '' }],
  ['poetry run pytest', { 'pyproject.toml': '', 'poetry.lock': '' }],
  ['python3 -m pytest', { 'pytest.ini': '', 'package.json': { scripts: { test: 'echo "no test specified"' } } }],
  ['cargo test', { 'Cargo.toml': '', 'pyproject.toml': '' }],
  ['cargo test --workspace', { 'Cargo.toml': '[workspace]' }],
  ['go test ./...', { 'go.mod': '' }],
  ['make test', { Makefile: 'all:\ntest: all\n' }],
  ['make check', { Makefile: 'test := 1\ncheck:\n' }],
  ['make test', { Makefile: 'lint test: all\n' }],
  ['make check', { Makefile: 'SUITE = check\n$(SUITE):\n' }],
  ['make test', { Makefile: 'ifdef CI\ntest:\nendif\n' }],
  ['make check', { Makefile: `${'# generated\n'.repeat(30_000)}check:\n` }],
  ['mvn test', { 'pom.xml': '' }],
  ['./mvnw test', { 'pom.xml': '', mvnw: '' }],
  ['gradle test', { 'build.gradle': '' }],
  ['./gradlew test', { 'build.gradle.kts': '', gradlew: '' }],
  [undefined, { 'package.json': '{ cut', Makefile: 'all:\n', test: 'a file' }],
])('finds %s', (command, files) => {
  expect(detectChecks(sandbox(files, { git: false }).dir)[0]).toBe(command);
});

test.each(['npm test', 'true', 'a: b # c', '"x" \\ {{always}}', '- a', '1 2'])('the config keeps %j', (command) => {
  expect(parseConfig(newConfigText(command, false), 'config.yaml').verification.command).toBe(command);
});
