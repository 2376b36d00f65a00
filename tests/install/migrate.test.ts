import fs from 'node:fs';
import { expect, test } from 'vitest';
import { hookCommand } from '../../src/install/hook-command.ts';
import { ensureInstalled } from '../../src/install/update/ensure-installed.ts';
import { compareVersions, outdatedNotice } from '../../src/install/update/versions.ts';
import { projectAt } from '../../src/project/paths.ts';
import { CHECK, countedCheck, fix, installed } from '../support/installed.ts';
import { sandbox } from '../support/sandbox.ts';
import { ALL_HOSTS, backups, commandsIn, LOCAL, release, SKILL, snapshot, succeeds } from './support.ts';

const SECTION = 'templates/sections/autonomous.md';

test('an update during a run changes the templates, prints the notes between, and keeps the run working', () => {
  const box = sandbox({ 'check.sh': 'test -f fixed || { echo "FAIL: not fixed"; exit 1; }' });
  const old = release('0.9.0', { 'skills/retired/SKILL.md': 'Old', 'templates/sections/retired.md': 'Old' });
  succeeds(old.cli(box, ['init', ...ALL_HOSTS]));
  const entries = box.read('.codex/hooks.json');
  succeeds(
    old.cli(box, ['setup-autonomous', '--goal', 'g', '--verification-command', 'sh check.sh', '--session', 's']),
  );
  const input = JSON.stringify({ session_id: 's', cwd: box.dir, hook_event_name: 'Stop' });
  const stop = () => box.exec('/bin/sh', ['-c', hookCommand('claude', 'stop')], { input }).json;
  expect(stop().decision).toBe('block');

  const notes = Object.fromEntries(
    ['0.9.0', '0.9.1', '0.10.0', '0.11.0'].map((v) => [`upgrades/${v}.md`, `Note ${v}`]),
  );
  const next = release('0.10.0', { ...notes, [SECTION]: 'New advice' });
  expect(next.cli(box, ['migrate', '--check']).status).toBe(1);
  expect(succeeds(next.cli(box, ['migrate', '--dry-run'])).stdout).toContain('+New advice');
  expect(succeeds(next.cli(box, ['migrate'])).stdout.match(/Note .*/g)).toEqual(['Note 0.9.1', 'Note 0.10.0']);
  expect(next.cli(box, ['migrate']).stdout).toBe('realcheck 0.10.0 is up to date.\n');
  expect(box.read('CLAUDE.md')).toContain('New advice');
  expect(box.read('CLAUDE.md')).not.toContain('retired');
  for (const gone of ['.claude/skills/retired', '.realcheck/runtime/skills/retired', '.realcheck/backups']) {
    expect(box.exists(gone), gone).toBe(false);
  }
  expect(box.read('.codex/hooks.json')).toBe(entries);

  expect(stop().reason).toContain('FAIL: not fixed');
  box.write({ fixed: '' });
  expect(stop().decision).toBeUndefined();
  expect(next.cli(box, ['status', '--json']).json.runs).toMatchObject([{ state: 'verified', iteration: 2 }]);
});

test("what an update writes during a run is not the agent's work, but a file that the agent had edited still is", () => {
  const box = installed(countedCheck, { hosts: 'claude,gemini' });
  box.arm(CHECK);
  box.write({ ...fix, 'GEMINI.md': `By the agent\n\n${box.read('GEMINI.md')}` });
  succeeds(release('9.0.0', { [SECTION]: 'New advice', 'skills/extra/SKILL.md': 'New' }).cli(box, ['migrate']));
  box.stop();
  expect(box.state().changed).toEqual(['GEMINI.md', 'answer.txt']);
});

test('an older package refuses to downgrade, and a newer one is noticed', () => {
  const box = sandbox({}, { git: false });
  succeeds(release('9.0.0').cli(box, ['init']));
  const before = snapshot(box.dir);
  for (const command of ['init', 'migrate']) {
    expect(box.cli([command])).toMatchObject({ status: 2, stderr: expect.stringContaining('update realcheck') });
  }
  expect(snapshot(box.dir)).toEqual(before);
  box.write({ 'node_modules/realcheck/package.json': { version: '9.0.0' } });
  expect(outdatedNotice(projectAt(box.dir))).toBeNull();
  box.write({ 'node_modules/realcheck/package.json': { version: '10.0.0' } });
  expect(outdatedNotice(projectAt(box.dir))).toContain('realcheck migrate');
  const stale = box.exec('.realcheck/bin/realcheck', ['migrate', '--check']);
  expect(stale).toMatchObject({ status: 1, stdout: expect.stringContaining('10.0.0 is in node_modules') });
});

test('versions sort by number, with a prerelease before its release', () => {
  const sorted = ['0.9.0', '0.10.0-rc.2', '0.10.0-rc.10', '0.10.0', '1.0.0+build'];
  expect(sorted.toReversed().sort(compareVersions)).toEqual(sorted);
});

test("a user's edit is saved before it is replaced, and a CRLF checkout is no edit", () => {
  const box = sandbox({}, { git: false });
  succeeds(box.cli(['init']));
  const change = (file, from, to) => box.write({ [file]: box.read(file).replaceAll(from, to) });
  for (const file of [SKILL, 'CLAUDE.md']) change(file, '\n', '\r\n');
  succeeds(box.cli(['migrate', '--check']));
  change(SKILL, '## Work', '## My skill');
  change('CLAUDE.md', '## Verified', '## My section');
  change(LOCAL, '86400', '12345');
  change('.realcheck/bin/realcheck', '#!/bin/sh', '#!/bin/sh\n# My launcher');
  expect(succeeds(box.cli(['migrate'])).stdout.match(/is saved as/g)).toHaveLength(4);
  for (const edit of ['My skill', 'My section', '12345', 'My launcher']) expect(backups(box)).toContain(edit);
  succeeds(box.cli(['migrate', '--check']));
});

test("migrate gives a fresh clone the team's install, even with .claude ignored, and leaves nothing to commit", () => {
  const box = sandbox({ '.gitignore': '.claude\n' });
  succeeds(box.cli(['init', '--host', 'claude,gemini']));
  box.commit();
  box.git('clone', '-q', '.', '../clone');
  expect(succeeds(box.cli(['migrate', '--json'], { cwd: '../clone' })).json.hosts).toEqual(['claude', 'gemini']);
  expect(commandsIn(box, `../clone/${LOCAL}`, 'Stop')).toHaveLength(1);
  expect(box.git('-C', '../clone', 'status', '--porcelain')).toBe('');
});

test('as an install script, migrate says what went wrong and lets the install succeed, but --check does not', () => {
  const box = sandbox({}, { git: false });
  const env = { npm_lifecycle_event: 'postinstall' };
  expect(box.cli(['migrate'], { env })).toMatchObject({ status: 0, stderr: expect.stringContaining('not installed') });
  expect(box.cli(['migrate', '--check'], { env }).status).toBe(2);
  expect(fs.readdirSync(box.dir)).toEqual([]);
});

test('the notes are still printed after a run has brought the runtime up to date', async () => {
  const box = sandbox({}, { git: false });
  succeeds(release('0.0.1').cli(box, ['init']));
  expect(await ensureInstalled(projectAt(box.dir), { env: {} })).toContain('.realcheck/runtime/package.json');
  expect(succeeds(box.cli(['migrate'])).stdout).toContain('# realcheck 0.1.0');
});
