import path from 'node:path';
import { succeeds } from '../../install/support.ts';
import { withHooks } from '../../support/installed.ts';
import { repoRoot } from '../../support/sandbox.ts';

/** The content of an untracked file that is deleted during the run, so that only realcheck's copy is left. */
export const PRIVATE_NOTE = 'the combination is 4 8 15 16';
const CONFIG = '.realcheck/config.yaml';
const folders = [import.meta.dirname, path.dirname(import.meta.dirname), repoRoot];
const PATH = [...folders.map((folder) => `${folder}/node_modules/.bin`), process.env.PATH].join(path.delimiter);

/** Runs a command line with the real tools on PATH. */
export function tool(box, line) {
  const env = { PATH, NO_COLOR: '1', RUSTUP_HOME: process.env.RUSTUP_HOME ?? `${process.env.HOME}/.rustup` };
  const { status, stdout, stderr } = box.exec('bash', ['-o', 'pipefail', '-c', line], { env });
  return { status, stdout, said: stdout + stderr };
}

/** A run with a task, a block and a pass; a ship that is rolled back and one that commits; a second, live run. */
function work(box) {
  box.write({ 'private.txt': PRIVATE_NOTE });
  box.hook('session-start', { source: 'startup' });
  box.arm('grep -q right answer.txt', ['--task', 'Put *it*   right']);
  box.write({ 'private.txt': null, '.realcheck/runs/s1.md': box.read('.realcheck/runs/s1.md').replace('[ ]', '[x]') });
  box.stop();
  box.write({ 'answer.txt': 'right\n' });
  box.stop();
  succeeds(box.cli(['ship', '-m', 'Answer', '--run', box.state().id]));
  box.write({ 'draft.txt': PRIVATE_NOTE });
  box.cli(['ship', '-m', 'Draft', '--rollback', '--test', 'false', 'draft.txt']);
  box.arm('grep -q never answer.txt', ['--session', 's2']);
  succeeds(box.cli(['selfimprove']));
}

/** What `look` sees before the install, once realcheck has been used, and after it is removed. */
export function throughLifecycle(box, look) {
  box.write({ 'answer.txt': 'wrong\n' });
  box.commit();
  const before = look();
  succeeds(box.cli(['init', '--host', 'claude,codex,gemini', '--shared']));
  // These projects have no tests for a detected check to run.
  box.write({ [CONFIG]: box.read(CONFIG).replace(/^( +command:).*/m, '$1 ls') });
  box.commit('Install');
  work(withHooks(box));
  const used = look();
  succeeds(box.cli(['uninstall']));
  box.commit('Remove');
  return { before, used, removed: look() };
}

/** The files that `init` asks a team to commit. A package takes them or not as it does any committed file. */
const FOR_THE_TEAM = /(?:^|\/)(?:(?:CLAUDE|AGENTS|GEMINI|SKILL)\.md|hooks\.json|settings\.json)$|\/$/;

export function withoutTeamFiles(listing) {
  return listing
    .split('\n')
    .filter((name) => !FOR_THE_TEAM.test(name))
    .sort();
}
