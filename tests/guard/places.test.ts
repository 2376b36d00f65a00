import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import { expect, test } from 'vitest';
import { guardedProject } from './project.ts';

test('git says what a folder is, whatever its name', () => {
  const { box, ruleOf } = guardedProject({ '.gitignore': 'lib/\napp/\n', 'lib/a.js': '', 'out/deploy.sh': '' });
  box.write({ 'drafts/new.ts': '', 'photos/a.jpg': '', 'results.xml': '', 'report.md': '' });
  const rules = (commands) => commands.map((command) => ruleOf(command));
  expect(rules(['rm -rf lib', 'rm -rf app', 'rm results.xml', 'tool > report.md'])).toEqual(Array(4).fill('allowed'));
  expect(rules(['rm -rf out', 'rm -rf drafts', 'rm -rf photos'])).toEqual(Array(3).fill('delete-source'));
});

test('a link is judged by what the command would touch', () => {
  const { box, ruleOf } = guardedProject();
  fs.symlinkSync('../src', box.path('build/link'));
  expect(ruleOf('rm build/link')).toBe('allowed');
  expect(ruleOf('rm -rf build/link/')).toBe('delete-source');
  expect(ruleOf('echo x > build/link/index.ts')).toBe('overwrite-source');
});

test('HOME and the project stay protected inside a temp folder', () => {
  const { box, ruleOf } = guardedProject();
  const more = { env: { ...box.env, TMPDIR: box.base } };
  for (const target of [box.base, box.home, `${box.home}/notes`, `${box.base}/h*`]) {
    expect(ruleOf(`rm -rf ${target}`, 'check', more)).toBe('delete-outside');
  }
  expect(ruleOf(`rm -rf ${box.base}/mine`, 'check', more)).toBe('allowed');
});

test('a project path with a space, a quote and brackets works', () => {
  const { ruleOf } = guardedProject({}, { name: "José's [new] app" });
  expect(ruleOf('rm -rf "$PWD/build" "$PWD"/out/*')).toBe('allowed');
  expect(ruleOf('rm -rf "$PWD/src"')).toBe('delete-source');
});

test('source is protected before the first commit', () => {
  const { box, ruleOf } = guardedProject({}, { git: false });
  box.git('init', '-q');
  expect(ruleOf('rm -rf src')).toBe('delete-source');
  expect(ruleOf('rm -rf src', 'agent')).toBe('delete-source');
});

test('variables come from the given environment, but that never marks a database as a test one', () => {
  const { box, ruleOf } = guardedProject();
  const env = { ...box.env, OUT: 'build', RAILS_ENV: 'test' };
  expect(ruleOf('rm -rf "$OUT"/*', 'check', { env })).toBe('allowed');
  expect(ruleOf('rails db:drop', 'check', { env })).toBe('database');
});

test('guard.allow is exact, except that an agent may pipe the command', () => {
  const { ruleOf } = guardedProject();
  const more = { allow: ['rm -rf src'] };
  expect(ruleOf('rm -rf src', 'check', more)).toBe('allowed');
  expect(ruleOf('rm -rf src tests', 'check', more)).toBe('delete-source');
  expect(ruleOf('rm -rf src && ls', 'check', more)).toBe('delete-source');
  expect(ruleOf('rm -rf src 2>&1 | tail', 'agent', more)).toBe('allowed');
  expect(ruleOf('cd .. && rm -rf src', 'agent', more)).toBe('delete-outside');
});

test('many operands in a large project are judged, and not refused as too large', () => {
  const { box, ruleOf } = guardedProject();
  const blob = box.git('hash-object', '-w', 'README.md');
  const entries = Array.from({ length: 50_000 }, (_, at) => `100644 ${blob}\tlib/file${at}.ts\n`).join('');
  execFileSync('git', ['update-index', '--index-info'], { cwd: box.dir, env: box.env, input: entries });
  const logs = Array.from({ length: 7000 }, (_, at) => `scratch/${at}.log`);
  box.write({ '.git/info/exclude': 'scratch/\n', ...Object.fromEntries(logs.map((log) => [log, ''])) });
  expect(ruleOf(`rm ${logs.join(' ')}`)).toBe('allowed');
  expect(ruleOf(`rm ${logs.join(' ')} src/index.ts`)).toBe('delete-source');
});
