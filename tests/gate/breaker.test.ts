import { expect, test } from 'vitest';
import { checkSpec } from '../../src/check/spec.ts';
import { newRun } from '../../src/gate/arm/new-run.ts';
import { isOpen, readBreaker, recordFailure } from '../../src/gate/stop/breaker.ts';
import { observeStop } from '../../src/gate/stop/observe.ts';
import { takeSnapshot } from '../../src/git/snapshot.ts';
import { readTree } from '../../src/git/tree.ts';
import { configSchema } from '../../src/project/config/schema.ts';
import { projectAt } from '../../src/project/paths.ts';
import { sandbox } from '../support/sandbox.ts';

const config = configSchema.parse({});
const runIn = (project, given = {}) =>
  newRun(
    project,
    config,
    { session: 's', host: null, origin: 'setup', goal: 'g', cwd: project.root, check: null, ...given },
    Date.now(),
  );

/** A run whose check has failed three times on the present files. */
function tripped(command, { git = true } = {}) {
  const box = sandbox({}, { git });
  const project = projectAt(box.dir);
  const tree = readTree(box.dir);
  if (tree) takeSnapshot(project, 'start', tree);
  const check = checkSpec(config, command, box.dir, box.env);
  const run = runIn(project, { check, snapshot: tree && 'start', lastCheck: { passed: false } });
  for (let failures = 0; failures < 3; failures++) recordFailure(project, run, tree, Date.now());
  return { project, run, stop: (changes) => observeStop(project, { ...run, ...changes }, '', null) };
}

test('the breaker is open from its threshold until its cooldown ends, and not when the clock went back', () => {
  const open = (failures, now) => isOpen({ failures, failedAt: 1000 }, runIn(projectAt('/p')), now);
  expect(open(3, 1000)).toBe(true);
  expect(open(3, 600_999)).toBe(true);
  expect(open(2, 1000)).toBe(false);
  expect(open(3, 601_000)).toBe(false);
  expect(open(3, 999)).toBe(false);
});

test("it holds only its own run's failure, and a pass closes it", async () => {
  const { project, run, stop } = tripped('exit 0');
  expect((await stop()).evidence.kind).toBe('breaker-open');
  expect(readBreaker(project, { ...run, id: 'another' })).toBe(null);
  expect((await stop({ lastCheck: null })).evidence).toMatchObject({ check: { passed: true } });
  expect(readBreaker(project, run)).toBe(null);
});

test('without git it never holds, and is not announced', async () => {
  expect(await tripped('exit 1', { git: false }).stop()).toMatchObject({
    evidence: { kind: 'checked' },
    breakerOpen: false,
  });
});
