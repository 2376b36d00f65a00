import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { withHooks } from '../support/installed.ts';
import { repoRoot, sandbox } from '../support/sandbox.ts';
import { backups, filesHolding, succeeds } from './support.ts';

// What release 0.1.0 wrote, less its runtime: a run in flight, a rolled-back ship, a waiting ship and a backup.
const fixture = (name) => fs.readFileSync(path.join(repoRoot, 'tests/fixtures/release-0.1.0', name), 'utf8');
const WRITTEN = JSON.parse(fixture('project.json'));
const [ROLLED_BACK, WAITING] = ['be6adfa9', '2166cde4'];
const DRAFT = 'a draft that was rolled back';
const TEST_FILE = 'test/answer.test.sh';

function migratedProject(extra = {}) {
  const box = sandbox({ 'answer.txt': 'wrong\n', 'notes.txt': 'one\n' }, { git: false });
  const date = '2027-01-01T00:00:00Z';
  const start = 'git init -q --template= && git add -A && git commit -qm Start';
  succeeds(box.exec('sh', ['-c', start], { env: { GIT_AUTHOR_DATE: date, GIT_COMMITTER_DATE: date } }));
  for (const [name, text] of Object.entries(WRITTEN)) {
    const inTime = text.replace(/"deadline":\d+/, `"deadline":${Date.now() + 3_600_000}`);
    box.write({ [name]: inTime.replaceAll('{{root}}', box.dir) });
  }
  box.write(typeof extra === 'function' ? extra(box) : extra);
  const { stdout } = succeeds(box.cli(['migrate']));
  return Object.assign(withHooks(box), { migrated: stdout });
}

test('migrate moves every copy out of the working tree, and takes nothing of the old release for an edit', () => {
  const box = migratedProject();
  expect(filesHolding(box, DRAFT)).toEqual([]);
  expect(filesHolding(box, 'Shipping, my way')).toEqual([]);
  expect(filesHolding(box, WRITTEN[TEST_FILE])).toEqual([TEST_FILE]);
  expect(backups(box)).toContain('Shipping, my way');
  expect(box.migrated).not.toContain('is saved as');
  expect(box.read('.git/info/exclude').match(/settings\.local\.json/g)).toHaveLength(1);
  succeeds(box.cli(['migrate', '--check']));
});

test('its run goes on, and still knows an uncommitted test as it was', () => {
  const box = migratedProject();
  box.write({
    '.realcheck/runs/s1.md': box.read('.realcheck/runs/s1.md').replace('[ ]', '[x]'),
    [TEST_FILE]: 'true\n',
  });
  const copy = box.stop().reason.match(/answer\.test\.sh was (\S+)/)[1];
  fs.copyFileSync(copy, box.path(TEST_FILE));
  expect(box.read(TEST_FILE)).toBe(WRITTEN[TEST_FILE]);
  box.write({ 'answer.txt': 'right\n' });
  box.stop();
  expect(box.state().state).toBe('verified');
  expect(box.state().changed).toEqual(['answer.txt']);
});

test('where the vault cannot be written, the copies stay where they were', () => {
  const box = migratedProject({
    '.git/realcheck': 'in the way',
    '.realcheck/snapshots': null,
    '.realcheck/ships': null,
  });
  expect(backups(box)).toContain('Shipping, my way');
});

test('its saved files come back, and its waiting ship can be approved', () => {
  const box = migratedProject();
  succeeds(box.cli(['restore', ROLLED_BACK]));
  expect(box.read('draft.txt')).toBe(`${DRAFT}\n`);
  succeeds(box.cli(['approve', WAITING]));
  expect(box.git('show', 'HEAD:notes.txt')).toBe('two');
});

test('its run blocks the next stop, and is verified once the check passes', () => {
  const box = migratedProject();
  box.write({ '.realcheck/runs/s1.md': box.read('.realcheck/runs/s1.md').replace('[ ]', '[x]') });
  expect(box.stop().reason).toContain('The check exited with code 1');
  expect(box.state()).toMatchObject({ version: 2, id: 'myekmwdbevcx', goal: 'Put it right', iteration: 1 });
  box.write({ 'answer.txt': 'right\n' });
  expect(box.stop().notice).toContain('realcheck: verified');
});

test('its run is recovered from the live copy', () => {
  const box = migratedProject();
  box.write({ '.realcheck/runs/s1.state.json': '{' });
  expect(box.stop().blocked).toBe(true);
  expect(box.state().goal).toBe('Put it right');
});

/** Two commands that failed three times each. The lesson about `make docs` was dropped. Lessons expire, so it is dated now. */
function recentLessons(box) {
  const shift = Date.now() - Date.parse('2027-01-02T16:10:00Z');
  const text = fixture('lessons.json')
    .replace(/\b17989\d{8}\b/g, (time) => Number(time) + shift)
    .replace(/2027-[\d-]+T[\d:.]+Z/g, (date) => new Date(Date.parse(date) + shift).toISOString());
  return JSON.parse(text.replaceAll('{{root}}', box.dir));
}

test('its lesson reaches a new session, and retires when the command passes', () => {
  const box = migratedProject(recentLessons);
  const begin = (session_id) => box.hook('session-start', { session_id, source: 'startup' }).stdout;
  expect(begin('s2')).toContain('`node src/calc/run.js` failed 3 times');
  const call = { tool_name: 'Bash', tool_input: { command: 'node src/calc/run.js' }, tool_response: { stdout: '' } };
  box.hook('post-tool', { session_id: 's2', ...call });
  expect(begin('s3')).not.toContain('[learned]');
});

test('a new pass over its events learns nothing twice, and leaves a dropped lesson dropped', () => {
  const box = migratedProject(recentLessons);
  expect(box.cli(['selfimprove']).stdout).toContain('Found 6 failed calls');
  expect(box.cli(['lessons', '--json']).json.lessons).toMatchObject([{ id: 'jevqld7gd08m', count: 3 }]);
});
