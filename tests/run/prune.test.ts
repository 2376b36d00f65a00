import fs from 'node:fs';
import { expect, test } from 'vitest';
import { newRun } from '../../src/gate/arm/new-run.ts';
import { originalCopy, takeSnapshot } from '../../src/git/snapshot.ts';
import { readTree } from '../../src/git/tree.ts';
import { configSchema } from '../../src/project/config/schema.ts';
import { projectAt } from '../../src/project/paths.ts';
import { archiveRun, listRuns } from '../../src/run/list.ts';
import { pruneRuns, pruneTurns } from '../../src/run/prune.ts';
import { writeRun } from '../../src/run/store.ts';
import { sandbox } from '../support/sandbox.ts';

function project() {
  const box = sandbox();
  box.write({ 'diary.txt': 'dear diary' });
  const home = projectAt(box.dir);
  const tree = readTree(box.dir);
  const age = (file, days) => {
    const then = new Date(Date.now() - days * 86_400_000);
    fs.utimesSync(box.path(`.realcheck/${file}`), then, then);
  };
  const snapshot = (name, days = 0) => {
    const taken = takeSnapshot(home, name, tree);
    age(`snapshots/${name}`, days);
    return taken;
  };
  const run = (session, state, days, name = `turn-${session}-first`) => {
    snapshot(name, days);
    const given = { session, host: null, origin: 'always', goal: '', cwd: box.dir, check: null, state, snapshot: name };
    const stored = newRun(home, configSchema.parse({}), given, 0);
    writeRun(home, stored);
    age(`runs/${session}.state.json`, days);
    return stored;
  };
  const kept = () => fs.readdirSync(box.path('.git/realcheck/snapshots')).sort();
  return { box, home, snapshot, run, kept };
}

test('snapshots share one copy of a file, which outlives the first of them', () => {
  const { home, snapshot } = project();
  const [first, second] = ['turn-s-a', 'run-b'].map((name) => originalCopy(snapshot(name), 'diary.txt'));
  expect(fs.statSync(first).ino).toBe(fs.statSync(second).ino);
  pruneTurns(home, 's');
  expect(fs.existsSync(first)).toBe(false);
  expect(fs.readFileSync(second, 'utf8')).toBe('dear diary');
});

test('old sessions go, but for what may still be approved, resumed or rolled back', () => {
  const { box, home, snapshot, run, kept } = project();
  run('done', 'verified', 15);
  run('recent', 'verified', 13);
  run('review', 'needs-review', 90);
  run('paused', 'paused', 90);
  for (const name of ['turn-asked-first', 'turn-own-shipped', 'turn-own-pinned']) snapshot(name, 2);
  for (const name of ['turn-own-earlier', 'turn-other-first']) snapshot(name);
  box.write({
    '.realcheck/ships/a/shipment.json': { state: 'waiting', snapshot: 'turn-own-shipped' },
    '.realcheck/ships/lock': '',
    '.realcheck/turns/own.json': { run: { snapshot: 'turn-own-pinned' } },
  });
  pruneTurns(home, 'own');
  const names = ['other-first', 'own-pinned', 'own-shipped', 'paused-first', 'recent-first', 'review-first'];
  expect(kept()).toEqual(names.map((name) => `turn-${name}`));
  const archived = listRuns(home).runs.filter((listed) => listed.archived);
  expect(archived.map((listed) => listed.run.session)).toEqual(['done']);
});

test('an armed run that needs review keeps its snapshot, however many runs follow it', () => {
  const { box, home, snapshot, run } = project();
  archiveRun(home, run('s', 'needs-review', 9, 'run-review'));
  snapshot('run-old', 9);
  for (let later = 0; later < 30; later++) snapshot(`run-${later}`);
  pruneRuns(home);
  expect(box.exists('.realcheck/snapshots/run-review')).toBe(true);
  expect(box.exists('.realcheck/snapshots/run-old')).toBe(false);
});
