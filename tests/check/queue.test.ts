import fs from 'node:fs';
import { expect, test } from 'vitest';
import { installed } from '../support/installed.ts';
import { cliPath, until } from '../support/sandbox.ts';

/** It notes its start and its end, and in between waits for `~/go` if its folder has a file `slow`. */
const SUITE = `echo "start \${PWD##*/}" >> ~/order
while [ -f slow ] && [ ! -f ~/go ]; do sleep 0.05; done
echo "end \${PWD##*/}" >> ~/order
`;

/** A suite runs in the project, and `../topic` is another worktree. */
async function busyRepository(verification = {}) {
  const config = { verification: { command: 'sh suite.sh', ...verification } };
  const box = installed({ 'suite.sh': SUITE }, { config });
  box.git('worktree', 'add', '-q', '../topic');
  box.write({
    slow: '',
    '../topic/.realcheck/config.yaml': { verification: { ...config.verification, timeout: '1s' } },
  });
  const first = box.startCli(['verify']);
  await until(() => box.exists('../order'));
  const order = () => box.read('../order').trim().split('\n');
  return { box, first, order, release: () => box.write({ '../go': '' }) };
}

test("another worktree's suite waits, says for what, shows in status, and is not charged for it", async () => {
  const { box, first, order, release } = await busyRepository();
  const second = box.startCli(['verify'], { cwd: '../topic' });
  await until(() => second.seen.stderr.includes('Waiting for another check: `sh suite.sh`, running'));
  expect(box.cli(['status', '--json']).json.checksInFlight.map(({ state }) => state)).toEqual(['running', 'waiting']);
  expect(box.cli(['status']).stdout).toMatch(/Check in flight: `sh suite.sh`, waiting for .* in .*topic/);
  await new Promise((resolve) => setTimeout(resolve, 1200));
  release();
  await first.done;
  expect((await second.done).status).toBe(0);
  expect(order()).toEqual(['start project', 'end project', 'start topic', 'end topic']);
  expect(box.cli(['status', '--json']).json.checksInFlight).toEqual([]);
});

test('verification.parallel lifts the wait', async () => {
  const { box, first, order, release } = await busyRepository({ parallel: true });
  box.cli(['verify'], { cwd: '../topic' });
  expect(order()).toEqual(['start project', 'start topic', 'end topic']);
  release();
  await first.done;
});

test('a killed owner holds nobody up', async () => {
  const { box, first, release } = await busyRepository();
  first.child.kill('SIGKILL');
  await first.done;
  expect(box.cli(['verify'], { cwd: '../topic' }).status).toBe(0);
  release();
});

test('an owner in a sandbox is known by its heartbeat', async () => {
  const { box, first, release } = await busyRepository();
  const [id] = fs.readdirSync(box.path('.realcheck/checks'));
  const ticket = { ...JSON.parse(box.read(`.realcheck/checks/${id}`)), pid: 2, pidSpace: 'pid:[1]' };
  release();
  await first.done;
  box.write({ '.realcheck/checks/other': ticket });
  expect(box.cli(['status', '--json']).json.checksInFlight).toHaveLength(1);
  fs.utimesSync(box.path('.realcheck/checks/other'), 1, 1);
  expect(box.cli(['status', '--json']).json.checksInFlight).toEqual([]);
});

test('a check that waited for the same one takes its pass', async () => {
  const { box, first, order, release } = await busyRepository();
  const second = box.startCli(['verify']);
  await until(() => second.seen.stderr.includes('Waiting'));
  release();
  await first.done;
  expect((await second.done).stdout).toContain('reused');
  expect(order()).toEqual(['start project', 'end project']);
});

test('cancelling a run ends its wait, and its check never starts', async () => {
  const { box, first, release } = await busyRepository();
  box.arm('test -d ~/ && touch ~/ran', ['--no-baseline']);
  const stop = box.startHook('stop', { last_assistant_message: 'Done.' });
  await until(() => fs.readdirSync(box.path('.realcheck/checks')).length === 2);
  box.cli(['cancel']);
  await stop.done;
  expect(box.exists('../ran')).toBe(false);
  release();
  await first.done;
});

test.each(['', 'env -u REALCHECK_TURN'])('a check that calls realcheck does not wait for itself: %s', (prefix) => {
  const suite = `[ -n "$INNER" ] || INNER=1 ${prefix} node '${cliPath}' verify\n`;
  const box = installed(
    { 'suite.sh': suite },
    { config: { verification: { command: 'sh suite.sh', timeout: '30s' } } },
  );
  expect(box.cli(['verify']).status).toBe(0);
});
