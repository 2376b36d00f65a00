import { describe, expect, it } from 'vitest';
import { ADD, killShip } from '../ship/calc-project.ts';
import { expectRecovery, FLOWS, gitCallsOf, killAtGitCall, startFlow } from './kill-steps.ts';

it.each(Object.keys(FLOWS))(
  'a %s survives a kill at each git call from its first stage on',
  { timeout: 600_000 },
  async (name) => {
    const calls = gitCallsOf(name);
    const firstStage = calls.findIndex((call) => call.includes('--no-index'));
    for (let at = firstStage + 1; at <= calls.length; at++) await killAtGitCall(name, at);
  },
);

describe('a killed ship is finished by the next call', () => {
  it.each(['pre-commit', 'post-commit'])('in the %s hook', (hook) => {
    const flow = startFlow('commit');
    flow.box.gitHook(hook, `rm "$0"; ${killShip(flow.box)}`);
    expect(flow.box.ship(flow.args).signal).toBe('SIGKILL');
    expectRecovery(flow);
  });

  it('without overwriting what was edited in between', () => {
    const { box, args } = startFlow('revert');
    const whenReverting = `[ "$1" = committed ] && git log -1 --format=%s | grep -q ^Revert || exit 0`;
    box.gitHook('reference-transaction', `${whenReverting}; ${killShip(box)}`);
    expect(box.ship(args).signal).toBe('SIGKILL');
    box.write({ [ADD]: '// newer\n' });
    expect(box.cli(['reject']).stdout).toMatch(/interrupted.*left alone: src\/calc\/add.js.*was reverted/s);
    expect(box.read(ADD)).toBe('// newer\n');
  });
});
