import { expect, test } from 'vitest';
import { runTrial } from '../../src/check/copy/trial.ts';
import { pinEnv } from '../../src/check/environment/pinned.ts';
import { sandbox } from '../support/sandbox.ts';

/** HEAD lacks `new.txt`, which the control has. */
function trial(command, { pinned = {} } = {}) {
  const box = sandbox();
  box.write({ 'new.txt': '' });
  const check = { command, cwd: box.dir, timeoutMs: 60_000, maxChars: 500, passEnv: [], toolchain: {}, ...pinEnv({}) };
  return runTrial(
    { top: box.dir, env: box.env, checks: [check] },
    {
      subject: { commit: box.git('rev-parse', 'HEAD') },
      control: { commit: box.git('rev-parse', 'HEAD'), overlay: new Map([['new.txt', 'live']]) },
      contents: ['inputs'],
      run: (site, role) => site.run(role === 'subject' ? { ...check, ...pinEnv(pinned) } : check),
      failureOf: ({ passed }) => (passed ? null : 'it failed'),
    },
  );
}

test('a failure counts when the control passes', async () => {
  expect(await trial('test -f new.txt')).toMatchObject({ kind: 'failed' });
});

test("the control does not inherit what the subject's run left behind", async () => {
  expect(await trial('test -f warm || { touch warm; false; }')).toMatchObject({ kind: 'inconclusive' });
});

test('a command that could not start is no failure, though the control passes', async () => {
  const result = await trial('true', { pinned: { PGHOST: 'test-server' } });
  expect(result).toMatchObject({ kind: 'inconclusive', why: expect.stringContaining('PGHOST is not set') });
});
