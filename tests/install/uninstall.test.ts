import fs from 'node:fs';
import { expect, test } from 'vitest';
import { sandbox } from '../support/sandbox.ts';
import { ALL_HOSTS, backups, LOCAL, SKILL, snapshot, succeeds } from './support.ts';

const theirHook = { hooks: { Stop: [{ hooks: [{ type: 'command', command: 'say done' }] }] } };

const PROJECTS = {
  'an empty project': () => {},
  "BOM, CRLF, tabs and others' hooks": (box) => {
    box.write({
      [LOCAL]: `\uFEFF${JSON.stringify(theirHook, null, '\t').replaceAll('\n', '\r\n')}`,
      '.codex/hooks.json': JSON.stringify(theirHook),
      '.gemini/settings.json': '// mine\n{\n  "theme": "dark" // why\n}\n',
      'CLAUDE.md': '\uFEFF# Rules\r\n\r\n\tindented',
      '.git/info/exclude': 'mine',
    });
    fs.chmodSync(box.path(LOCAL), 0o600);
    fs.chmodSync(box.path('CLAUDE.md'), 0o666);
  },
  'empty files, objects and folders': (box) => {
    box.write({
      [LOCAL]: '',
      '.claude/settings.json': '{ "hooks": { "Stop": [ ] } }',
      '.codex/hooks.json': '{}',
      '.gemini/settings.json': '\n',
      'CLAUDE.md': '',
      'AGENTS.md': '\n',
      'GEMINI.md': '\uFEFF',
    });
    fs.mkdirSync(box.path('.agents/skills'), { recursive: true });
  },
  'linked files and folders': (box) => {
    box.write({ 'AGENTS.md': 'Rules\n', '../dotfiles/settings.json': '{"a":1}', '.agents/skills/x/SKILL.md': 'x' });
    fs.mkdirSync(box.path('.claude'));
    fs.symlinkSync('AGENTS.md', box.path('CLAUDE.md'));
    fs.symlinkSync('not-yet.md', box.path('GEMINI.md'));
    fs.symlinkSync('../.agents/skills', box.path('.claude/skills'));
    fs.symlinkSync('../../dotfiles/settings.json', box.path(LOCAL));
  },
  "the user's own config, script and skill of the same name": (box) => {
    box.write({ '.realcheck/.gitignore': 'bin\n', '.realcheck/bin/mine.sh': 'Mine' });
    box.write({ '.realcheck/config.yaml': '# mine\n', [SKILL]: '---\nname: autonomous\n---\nMine\n' });
  },
};

test.each(Object.keys(PROJECTS))('install, then uninstall, restores the bytes of %s', (name) => {
  const box = sandbox();
  PROJECTS[name](box);
  const before = snapshot(box.home);
  succeeds(box.cli(['init', ...ALL_HOSTS, '--shared']));
  const installed = snapshot(box.home);
  for (const [file, content] of Object.entries(before)) {
    // A link stays a link, and a file keeps its mode.
    expect(installed[file].split(' ')[0], file).toBe(content.split(' ')[0]);
  }
  expect(box.read('CLAUDE.md').match(/realcheck:begin autonomous/g)).toHaveLength(1);
  succeeds(box.cli(['migrate', '--check']));
  succeeds(box.exec('.realcheck/bin/realcheck', ['uninstall']));
  expect(snapshot(box.home)).toEqual(before);
});

test("a skill of the user's with the same name stays, and ours goes beside it", () => {
  const box = sandbox({ [SKILL]: 'Mine' }, { git: false });
  expect(succeeds(box.cli(['init'])).stdout).toContain('named realcheck-autonomous');
  expect(box.read('.claude/skills/realcheck-autonomous/SKILL.md')).toMatch(/^---\nname: realcheck-autonomous\n/);
  const mine = 'Mine, which now calls .realcheck/bin/realcheck';
  box.write({ [SKILL]: mine });
  succeeds(box.cli(['migrate', '--check']));
  box.write({ '.realcheck/install.json': null });
  succeeds(box.cli(['uninstall']));
  expect(fs.readdirSync(box.path('.claude/skills'))).toEqual(['autonomous']);
  expect(box.read(SKILL)).toBe(mine);
});

test('uninstalling in a fresh clone restores the commit before the install', () => {
  const box = sandbox({ 'CLAUDE.md': '# Rules', '.claude/settings.json': theirHook });
  succeeds(box.cli(['init', ...ALL_HOSTS, '--shared']));
  box.commit();
  box.git('clone', '-q', '.', '../clone');
  succeeds(box.cli(['uninstall'], { cwd: '../clone' }));
  expect(box.git('-C', '../clone', 'diff', 'HEAD~')).toBe('');
  expect(fs.readdirSync(box.path('../clone')).sort()).toEqual(['.claude', '.git', 'CLAUDE.md']);
});

test('later edits, an edited config and history are kept, and a run is cancelled', () => {
  const box = sandbox({ 'a.txt': '' });
  succeeds(box.cli(['init']));
  succeeds(box.cli(['setup-autonomous', '--goal', 'g', '--verification-command', 'ls a.txt', '--session', 's1']));
  box.write({
    [LOCAL]: { ...JSON.parse(box.read(LOCAL)), permissions: { allow: ['Bash(ls)'] } },
    'CLAUDE.md': `Above\n\n${box.read('CLAUDE.md').replace('## Verified', 'Inside\n## Verified')}\nBelow\n`,
    '.realcheck/config.yaml': '# mine\n',
  });
  const { stdout } = succeeds(box.cli(['uninstall']));
  expect(stdout).toMatch(/Kept your history and settings .*config\.yaml, events\.jsonl/);
  expect(JSON.parse(box.read(LOCAL))).toEqual({ permissions: { allow: ['Bash(ls)'] } });
  expect(box.read('CLAUDE.md')).toBe('Above\n\nBelow\n');
  expect(backups(box)).toContain('Inside');
  expect(box.cli(['status', '--json']).json.runs).toMatchObject([{ session: 's1', state: 'cancelled' }]);
  expect(box.git('status', '--porcelain', '-uall')).toBe('?? .realcheck/config.yaml\n?? CLAUDE.md');
  expect(box.cli(['migrate']).stderr).toContain('not installed');
});

test('where nothing is installed, nothing is touched', () => {
  const box = sandbox({ [LOCAL]: '{ broken' }, { git: false });
  const before = snapshot(box.dir);
  expect(succeeds(box.cli(['uninstall'])).stdout).toContain('not installed');
  expect(snapshot(box.dir)).toEqual(before);
});
