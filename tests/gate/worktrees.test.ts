import fs from 'node:fs';
import { expect, test } from 'vitest';
import { movePaths } from '../../src/gate/follow/move-check.ts';
import { topsOfCommand, wasVisiting } from '../../src/run/visits.ts';
import { CHECK, countedCheck, fix, installed } from '../support/installed.ts';

const green = { ...countedCheck, ...fix };
const ALWAYS = `gate:\n  always: true\nverification:\n  command: ${CHECK}\n`;

/** A shell command of the agent's, between its two hooks. */
function agentRuns(box, command, { cwd = '.', ...fields } = {}) {
  const call = { tool_name: 'Bash', tool_input: { command }, ...fields };
  expect(box.hook('pre-tool', call, { cwd }).stdout).toBe('');
  expect(box.exec('sh', ['-ec', command], { cwd }).status).toBe(0);
  box.hook('post-tool', { ...call, tool_response: { stdout: '' } }, { cwd });
}

test('an armed run follows a session that enters a worktree, and comes back when the work is merged', () => {
  const box = installed(countedCheck);
  box.arm(CHECK, ['--no-review']);
  agentRuns(box, 'git worktree add -q .claude/worktrees/t');
  const cwd = '.claude/worktrees/t';
  agentRuns(box, 'echo nearly > answer.txt', { cwd });
  expect(box.stop({}, { cwd }).reason).toContain(`(in ${box.path(cwd)})`);

  agentRuns(box, 'echo right > answer.txt && git commit -qam Fix', { cwd });
  agentRuns(box, `git merge -q t && git worktree remove ${cwd}`);
  expect(box.stop().notice).toMatch(/^realcheck: verified/);
  expect(box.state()).toMatchObject({ cwd: box.dir, worktree: null, changed: ['answer.txt'] });
});

test('it follows a shell that only passes through, though a plan and a person change the first worktree later', () => {
  const box = installed({ ...countedCheck, 'mine.js': '' });
  box.arm(`cd ${box.dir} && ${CHECK}`, ['--no-review', '--ship']);
  agentRuns(box, 'git worktree add -q ../topic && cd ../topic && echo right > answer.txt');
  agentRuns(box, 'echo done > PLAN.md');
  box.exec('sleep', ['0.05']);
  box.write({ 'mine.js': '// Mine.\n' });
  expect(box.stop().notice).toMatch(/^realcheck: verified.* The work is in \S+topic\. .*Ship: /);
  expect(box.git('show', '--name-only', '--format=', 'topic')).toBe('answer.txt');
  expect(box.read('answer.txt')).toBe('wrong\n');
});

test('code that the session left in another worktree keeps the run from being verified', () => {
  const box = installed(countedCheck);
  box.arm(CHECK, ['--no-review']);
  agentRuns(box, 'echo 1 > half.js');
  agentRuns(box, 'git worktree add -q ../topic && echo right > ../topic/answer.txt');
  const unchecked = `also changed code in ${box.dir}, which was not checked`;
  expect(box.stop().reason).toContain(unchecked);
  expect(box.stop().notice).toContain(unchecked);
  expect(box.state().state).toBe('needs-review');
});

test('a worktree that was made to try the old code does not pass for the work', () => {
  const box = installed(green, { config: ALWAYS });
  box.hook('prompt', { prompt: 'Tidy it' });
  agentRuns(box, 'echo wrong > answer.txt');
  agentRuns(box, 'git worktree add -q --detach ../base && cd ../base && echo passed > out.log');
  expect(box.stop().reason).toContain('Bring all your work into one worktree');
  agentRuns(box, 'git worktree remove --force ../base');
  expect(box.stop().reason).toContain('FAIL: expected right');
});

test('work that was merged and then built on is not left out', () => {
  const box = installed(countedCheck);
  box.arm(CHECK, ['--no-review']);
  agentRuns(box, 'git worktree add -q ../topic && cd ../topic && echo nearly > answer.txt && git commit -qam Try');
  agentRuns(box, 'git merge -q topic && echo right > answer.txt');
  expect(box.stop().notice).toMatch(/^realcheck: verified/);
});

test('a run cannot leave its uncommitted failing test behind', () => {
  const box = installed({ 'all.sh': 'for f in test/*.sh; do sh $f || exit 1; done\n', 'test/a.sh': '', 'x.js': '' });
  box.write({ 'test/b.sh': 'grep -q right x.js\n' });
  box.arm('sh all.sh', ['--no-review']);
  agentRuns(box, 'git worktree add -q ../topic && echo wrong > ../topic/x.js');
  expect(box.stop().reason).toContain('lacks its version of test/b.sh');
  agentRuns(box, 'cp test/b.sh ../topic/test && echo right > ../topic/x.js');
  expect(box.stop().notice).toMatch(/^realcheck: verified/);
});

test('after a run has ended in a worktree, a change in the first one is told to be ungated', () => {
  const box = installed(countedCheck);
  box.arm(CHECK, ['--no-review']);
  agentRuns(box, 'git worktree add -q ../topic && echo right > ../topic/answer.txt');
  box.stop();
  box.hook('prompt', { prompt: 'More' });
  box.write({ 'more.js': '' });
  expect(box.stop().notice).toContain('not gated');
});

test('a run is shipped from the worktree that it was followed into', () => {
  const box = installed(countedCheck);
  box.arm(CHECK, ['--no-review']);
  agentRuns(box, 'git worktree add -q ../topic && echo right > ../topic/answer.txt');
  box.stop();
  const asAgent = { env: { CLAUDE_CODE_SESSION_ID: 's1' } };
  expect(box.cli(['ship', '--dry-run', '-m', 'Fix'], asAgent).status).toBe(0);
  expect(box.cli(['ship', '--run', box.state().id, '-m', 'Fix']).status).toBe(0);
  expect(box.git('show', '--name-only', '--format=', 'topic')).toBe('answer.txt');
});

test("it does not follow a look at someone else's worktree, nor a subagent into its own", () => {
  const box = installed(countedCheck);
  box.git('worktree', 'add', '-q', '../theirs');
  box.arm(CHECK, ['--no-review']);
  agentRuns(box, 'cat ../theirs/answer.txt');
  box.exec('sleep', ['0.05']);
  box.write({ '../theirs/answer.txt': 'right\n' });
  box.git('worktree', 'add', '-q', '../sub');
  agentRuns(box, 'echo right > answer.txt', { cwd: '../sub', agent_id: 'a1' });
  expect(box.stop().reason).toContain('FAIL: expected right');
  expect(box.state().cwd).toBe(box.dir);
});

test("what was uncommitted in a worktree before the session came is not the run's change", () => {
  const box = installed(countedCheck);
  box.git('worktree', 'add', '-q', '../topic');
  box.arm(CHECK, ['--no-review']);
  box.write({ '../topic/draft.js': '// Mine.\n' });
  agentRuns(box, 'echo right > answer.txt', { cwd: '../topic' });
  expect(box.cli(['verify']).status).toBe(0);
  box.stop();
  expect(box.state()).toMatchObject({ state: 'verified', changed: ['answer.txt'] });
});

test("the guard takes the session's own worktree for the project, and no other", () => {
  const box = installed(countedCheck);
  box.git('worktree', 'add', '-q', '../theirs');
  box.arm(CHECK);
  box.git('worktree', 'add', '-q', '../topic');
  const isRefused = (command) =>
    box.hook('pre-tool', { tool_name: 'Bash', tool_input: { command } }).stdout.includes('deny');
  expect(isRefused('echo right > ../topic/answer.txt')).toBe(false);
  expect(isRefused('echo right > ../theirs/answer.txt')).toBe(true);
  expect(isRefused('rm -rf ../topic/.git')).toBe(true);
  expect(isRefused('echo right > ../topic/answer.txt; rm .realcheck/config.yaml')).toBe(true);
});

test('a test that was deleted and committed before the worktree was made is still missed', () => {
  const box = installed({ ...countedCheck, 'test/a.test.js': "test('adds', () => expect(add(1, 2)).toBe(3));\n" });
  box.arm(CHECK, ['--no-review']);
  box.git('rm', '-q', 'test/a.test.js');
  box.commit();
  agentRuns(box, 'git worktree add -q ../topic && echo right > ../topic/answer.txt');
  expect(box.stop().reason).toContain('test/a.test.js');
});

test("commits in a new worktree are the session's change, and a pull in the first one is not", () => {
  const box = installed(countedCheck);
  box.git('switch', '-qc', 'team');
  box.write({ 'theirs.js': '' });
  box.commit();
  box.git('switch', '-q', 'main');
  box.arm(CHECK, ['--no-review']);
  agentRuns(box, 'git worktree add -q ../topic && cd ../topic && echo right > answer.txt && git commit -qam Fix');
  agentRuns(box, 'git merge -q team');
  box.stop();
  expect(box.state()).toMatchObject({ state: 'verified', changed: ['answer.txt'], uncheckedWorktrees: [] });
});

test('always on follows a turn into a worktree, and begins the next turn there', () => {
  const box = installed(green, { config: ALWAYS });
  box.hook('prompt', { prompt: 'Do it in a worktree' });
  agentRuns(box, 'git worktree add -q ../topic && echo wrong > ../topic/answer.txt');
  expect(box.stop().reason).toContain('FAIL: expected right');
  agentRuns(box, 'echo right again > ../topic/answer.txt');
  expect(box.stop().notice).toContain('realcheck: verified');

  const cwd = '../topic';
  box.hook('prompt', { prompt: 'What does it do?' }, { cwd });
  expect(box.stop({}, { cwd }).stdout).toBe('');
  box.hook('prompt', { prompt: 'Tidy it' }, { cwd });
  box.write({ '../topic/answer.txt': 'wrong\n' });
  expect(box.stop({}, { cwd }).reason).toContain('FAIL: expected right');
});

test("an interrupted turn's edits in a worktree are checked at the next stop", () => {
  const box = installed(green, { config: ALWAYS });
  box.hook('prompt', { prompt: 'Do it in a worktree' });
  agentRuns(box, 'git worktree add -q ../topic && echo wrong > ../topic/answer.txt');
  box.hook('prompt', { prompt: 'Go on' });
  expect(box.stop().reason).toContain('FAIL: expected right');
});

test('always on gates a session that starts in a worktree beside the project', () => {
  const box = installed(green, { config: ALWAYS, name: 'my project' });
  box.git('worktree', 'add', '-q', '../topic');
  const inTopic = { cwd: '../topic', env: { CLAUDE_PROJECT_DIR: box.path('../topic') } };
  box.hook('prompt', { prompt: 'Tidy it' }, inTopic);
  box.write({ '../topic/answer.txt': 'wrong\n' });
  expect(box.stop({}, inTopic).reason).toContain('FAIL: expected right');
});

test('a turn that began in a worktree is checked in the main one after it has merged and removed it', () => {
  const box = installed(green, { config: ALWAYS });
  box.git('worktree', 'add', '-q', '../topic');
  box.hook('prompt', { prompt: 'Finish and merge' }, { cwd: '../topic' });
  agentRuns(box, 'echo wrong > answer.txt && git commit -qam Break', { cwd: '../topic' });
  agentRuns(box, 'git merge -q topic && git worktree remove ../topic');
  expect(fs.existsSync(box.path('../topic'))).toBe(false);
  expect(box.stop().reason).toContain('FAIL: expected right');
});

test.each([
  ['npm test', ['/p/app']],
  ['cd ../topic && npm test', ['/p/app', '/p/topic']],
  ['git -C "/p/my tree" status', ['/p/app', '/p/my tree']],
  ['sed -i s/a/b/ .claude/worktrees/t/x.js', ['/p/app', '/p/app/.claude/worktrees/t']],
  ['git merge topic', ['/p/app']],
])('`%s` acts in %j', (command, expected) => {
  const tops = ['/p/app', '/p/topic', '/p/my tree', '/p/app/.claude/worktrees/t'];
  expect(topsOfCommand(tops, command, '/p/app')).toEqual(expected);
});

test('a visit lasts from the start of a call to its end', () => {
  const visits = [100, 200].map((at, index) => ({ at, edge: index ? 'end' : 'start', tops: ['/w'] }));
  expect([50, 150, 250].map((time) => wasVisiting(visits, '/w', time))).toEqual([false, true, false]);
});

test('only whole paths are moved', () => {
  expect(movePaths('/p/a/x:/p/ab:/q/p/a "/p/a"', '/p/a', '/p/a/$&')).toBe('/p/a/$&/x:/p/ab:/q/p/a "/p/a/$&"');
});
