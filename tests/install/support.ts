import { createHash } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import { expect } from 'vitest';
import { repoRoot, tempDir } from '../support/sandbox.ts';

export const ALL_HOSTS = ['--host', 'claude,codex,gemini'];
export const LOCAL = '.claude/settings.local.json';
export const SKILL = '.claude/skills/autonomous/SKILL.md';

/** Every file, link and folder below `dir`, with its mode and bytes. V8's code cache is left out. */
export function snapshot(dir, prefix = '') {
  const entries = fs.readdirSync(path.join(dir, prefix)).flatMap((entry) => {
    const name = path.posix.join(prefix, entry);
    const file = path.join(dir, name);
    const stat = fs.lstatSync(file);
    if (name === '.realcheck/cache') return [];
    if (stat.isSymbolicLink()) return [[name, `-> ${fs.readlinkSync(file)}`]];
    if (stat.isDirectory()) return [[name, 'folder'], ...Object.entries(snapshot(dir, name))];
    const bytes = fs.readFileSync(file);
    const content = bytes.length > 20_000 ? createHash('sha1').update(bytes).digest('hex') : bytes.toString('latin1');
    return [[name, `${stat.mode.toString(8)} ${content}`]];
  });
  return Object.fromEntries(entries);
}

export function succeeds(result) {
  expect(result.status, result.stdout + result.stderr).toBe(0);
  return result;
}

/** A copy of the built package as another release, with some files changed. */
export function release(version, files = {}) {
  const dir = path.join(tempDir(), 'realcheck');
  for (const folder of ['dist', 'templates', 'skills', 'upgrades', 'hooks']) {
    fs.cpSync(path.join(repoRoot, folder), path.join(dir, folder), { recursive: true });
  }
  for (const [name, text] of Object.entries({ ...files, 'package.json': JSON.stringify({ version }) })) {
    fs.mkdirSync(path.dirname(path.join(dir, name)), { recursive: true });
    fs.writeFileSync(path.join(dir, name), text);
  }
  const entry = path.join(dir, 'dist/realcheck.cjs');
  return { dir, entry, cli: (box, args) => box.exec(process.execPath, [entry, ...args]) };
}

export function commandsIn(box, file, event) {
  const { hooks } = JSON.parse(box.read(file).replace('\uFEFF', ''));
  return hooks[event].flatMap((group) => group.hooks.map((handler) => handler.command));
}

export function backups(box) {
  return Object.values(snapshot(box.path('.realcheck/backups'))).join('\n');
}

/** The files of the working tree that hold `text`, ignored ones included. Links are not followed. */
export function filesHolding(box, text) {
  const { stdout } = box.exec('grep', ['-rlF', '--exclude-dir=.git', '-e', text.trim(), '.']);
  return stdout.split('\n').flatMap((file) => (file ? file.slice('./'.length) : []));
}
