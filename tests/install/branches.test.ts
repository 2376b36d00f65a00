import { expect, test } from 'vitest';
import { ensureInstalled } from '../../src/install/update/ensure-installed.ts';
import { projectAt } from '../../src/project/paths.ts';
import { CHECK, countedCheck, fix, installed } from '../support/installed.ts';
import { sandbox } from '../support/sandbox.ts';
import { succeeds } from './support.ts';

const untracked = (box) => box.git('status', '--porcelain', '-uall');

/** After a finished run, on a branch from before the install. */
function onOlderBranch() {
  const box = installed({ ...countedCheck, '.gitignore': 'out\n' }, { hosts: 'claude,codex,gemini' });
  box.arm(CHECK);
  box.write(fix);
  box.stop();
  box.commit();
  box.git('switch', '-qc', 'older', 'main~2');
  return box;
}

test('on a branch from before the install, git sees none of the state', () => {
  expect(untracked(onOlderBranch())).toBe('');
});

test.each([
  ['a switch', ['switch', '-q', 'main']],
  ['a merge', ['merge', '-q', 'main']],
  ['a rebase', ['rebase', '-q', 'main']],
])('what hooks and arming write there does not block %s', async (_, command) => {
  const box = onOlderBranch();
  box.hook('tool-failure', { tool_name: 'Bash', tool_input: { command: 'make' }, error: 'Exit code 2' });
  await ensureInstalled(projectAt(box.dir), { hosts: ['codex'], env: {} });
  expect(box.exists('.codex/hooks.json')).toBe(true);
  expect(untracked(box)).toBe('');
  box.git(...command);
  expect(untracked(box)).toBe('');
});

test('an install below the top of a repository is hidden on older branches too', () => {
  const box = sandbox({ 'é [app]/a.txt': '' });
  box.write({ 'é [app]/.realcheck/config.yaml': '' });
  succeeds(box.cli(['init'], { cwd: 'é [app]' }));
  box.commit();
  box.git('switch', '-qc', 'older', 'main~');
  expect(box.exists('é [app]/.realcheck/install.json')).toBe(true);
  expect(untracked(box)).toBe('');
});

test.each([
  ['codex', '.codex/hooks.json'],
  ['gemini', '.gemini/settings.json'],
])("the settings that a run makes for %s are hidden from git, until init makes them the team's", async (host, file) => {
  const box = sandbox({ '.gitignore': 'out\n' });
  await ensureInstalled(projectAt(box.dir), { hosts: [host], env: {} });
  expect(untracked(box)).toBe('');
  succeeds(box.cli(['init', '--host', host]));
  expect(untracked(box)).toContain(file);
});

test('a run in a worktree from before the install leaves nothing in the way of a merge', () => {
  const box = installed({ 'a.txt': 'a\n' });
  const install = box.git('rev-parse', 'HEAD');
  box.git('worktree', 'add', '-q', '-b', 'early', '../early', 'HEAD~1');
  box.arm('ls', [], { cwd: '../early' });
  expect(box.git('-C', '../early', 'status', '--porcelain')).toBe('');
  expect(box.exec('git', ['-C', '../early', 'merge', install]).status).toBe(0);
});
