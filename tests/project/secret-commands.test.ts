import { expect, test } from 'vitest';
import { installed } from '../support/installed.ts';

const PASSWORD = 'velvet-badger-9';
const COMMAND = `DB_PASS=${PASSWORD} sh ../check.sh`;
const FILES = { '../check.sh': `test "$DB_PASS" = ${PASSWORD} && test -f done.txt\n` };

const filesWithPassword = (box) => box.exec('grep', ['-rlF', PASSWORD, '.', '--exclude-dir=.git']).stdout;

test("a secret in the check's command reaches the check, and no file of the working tree", () => {
  const box = installed(FILES);
  box.arm(COMMAND, ['--ship']);
  expect(filesWithPassword(box)).toBe('');
  box.write({ 'done.txt': 'Yes\n' });
  box.stop();
  expect(box.state().state).toBe('verified');
  expect(filesWithPassword(box)).toBe('');
});

test('where the git folder cannot be written, the next stop moves the secret', () => {
  const box = installed(FILES);
  box.write({ '.git/realcheck/commands': 'In the way' });
  box.arm(COMMAND);
  expect(box.state().check.command).toBe(COMMAND);
  box.write({ '.git/realcheck/commands': null });
  box.stop();
  expect(filesWithPassword(box)).toBe('');
});

test('a masked command is never run in place of one that is gone', () => {
  const box = installed({ '../check.sh': 'true\n' });
  box.arm(COMMAND);
  box.write({ '.git/realcheck/commands': null });
  expect(box.cli(['status', '--json']).json.problems.join()).toContain('gone from the git folder');
});
