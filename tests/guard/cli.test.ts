import { expect, test } from 'vitest';
import { sandbox } from '../support/sandbox.ts';

const box = sandbox({ 'src/a.ts': '' });

test('it answers by exit code without being installed, and runs nothing', () => {
  expect(box.cli(['guard', '--', 'touch ran'])).toMatchObject({ status: 0, stdout: 'allowed\n' });
  expect(box.cli(['guard', '--', 'rm', 'src/a.ts'])).toMatchObject({
    status: 1,
    stdout: expect.stringMatching(/^refused \(delete-source\)/),
  });
  expect(box.cli(['guard', '--as', 'agent', '--', 'rm src/a.ts']).status).toBe(0);
  expect(box.exists('ran')).toBe(false);
  expect(box.exists('src/a.ts')).toBe(true);
  expect(box.exists('.realcheck')).toBe(false);
});

test('--json gives the verdict, with secrets redacted', () => {
  const token = `ghp_${'a1B2'.repeat(9)}`;
  const { json } = box.cli(['guard', '--json', '--', `npm publish --token ${token}`]);
  expect(json).toMatchObject({ allowed: false, rule: 'publish' });
  expect(json.reason).not.toContain(token);
});

test('it reads guard.allow', () => {
  const configured = sandbox({ '.realcheck/config.yaml': 'guard:\n  allow: [git stash clear]\n' }, { git: false });
  expect(configured.cli(['guard', '--', 'git stash clear']).status).toBe(0);
});

test.each([[[]], [['--', ' ']], [['--as', 'root', '--', 'ls']]])('%j is a wrong call', (args) => {
  expect(box.cli(['guard', ...args])).toMatchObject({ status: 2, stdout: '' });
});

test('the built guard loads the YAML parser for a pnpm workspace', () => {
  const box = sandbox({
    'package.json': {},
    'pnpm-workspace.yaml': 'packages: [libs/*]',
    'libs/a/package.json': { scripts: { fresh: 'git reset --hard' } },
  });
  expect(box.cli(['guard', '--', 'pnpm -r fresh']).stdout).toContain('git-discard');
});
