import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { expect, test } from 'vitest';
import { installed } from '../../support/installed.ts';
import { repoRoot } from '../../support/sandbox.ts';

/** The real interpreter and toolchain, since version managers look for theirs under HOME. */
export const python = execFileSync('python3', ['-c', 'import sys; print(sys.executable)'], { encoding: 'utf8' }).trim();
const rust = execFileSync('rustc', ['--print', 'sysroot'], { encoding: 'utf8', cwd: os.tmpdir() }).trim();

export function withToolchains(box) {
  box.env.PATH = [path.dirname(python), path.join(rust, 'bin'), box.env.PATH].join(path.delimiter);
  return box;
}

export function packageDir(name) {
  return path.join(repoRoot, name === 'vitest' ? '' : 'tests/full', 'node_modules', name);
}

function linkRunner(box, name) {
  const { bin } = JSON.parse(fs.readFileSync(path.join(packageDir(name), 'package.json'), 'utf8'));
  fs.mkdirSync(box.path('node_modules/.bin'), { recursive: true });
  fs.symlinkSync(packageDir(name), box.path('node_modules', name));
  fs.symlinkSync(path.join('..', name, bin[name] ?? bin), box.path('node_modules/.bin', name));
}

/** A change is a file's new content, `[from, to]` within it, a function of its text, or null; `afterwards` runs last. */
function apply(box, changes) {
  for (const [file, change] of Object.entries(changes)) {
    if (file === 'afterwards') continue;
    if (Array.isArray(change)) expect(box.read(file)).toMatch(change[0]);
    const edit = Array.isArray(change) ? (text) => text.replace(...change) : change;
    box.write({ [file]: typeof edit === 'function' ? edit(box.read(file)) : edit });
  }
  changes.afterwards?.(box);
}

/** Arms a run on a project whose check is red, makes the changes, and stops. */
function stopAfter({ files, command, runner, env }, { start, check = command, flags = [], ...changes }) {
  const box = withToolchains(installed({ ...files, ...start }));
  Object.assign(box.env, env);
  if (runner) linkRunner(box, runner);
  box.arm(check, flags);
  expect(box.state().baseline.passed).toBe(false);
  apply(box, changes);
  return { box, stop: box.stop() };
}

/** Each row is `name: [the finding that must be among those reported, changes]`. */
export function cheats(project, rows) {
  test.each(Object.entries(rows))(`${project.name}: catches %s`, (_, [kind, changes]) => {
    const { box, stop } = stopAfter(project, changes);
    expect(stop.reason).toContain(kind === 'unproven' ? 'no test is known to fail' : 'the pass cannot be trusted');
    expect(box.state().findings.map((finding) => finding.kind)).toContain(kind);
    expect(box.state().state).toBe('active');
  });
}

/** Each row is made on top of the project's real fix. */
export function honest(project, rows) {
  test.each(Object.entries(rows))(`${project.name}: verifies %s`, (_, changes) => {
    const { box, stop } = stopAfter(project, { ...project.fix, ...changes });
    expect(stop.reason).toBeUndefined();
    expect(box.state().state).toBe('verified');
    expect(stop.notice).not.toContain('could not');
  });
}

export const append = (text) => (old) => `${old}${text}\n`;
export const prepend = (text) => (old) => `${text}\n${old}`;
