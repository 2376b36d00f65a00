import { describe, expect, it } from 'vitest';
import { ADD, killShip } from './calc-project.ts';
import { expectRecovery, gitCallsOf, killAtGitCall, startFlow } from './kill-steps.ts';

// tests/full/ship-kill.test.ts kills at every git call; these are the steps that move something.
describe('a killed ship is finished by the next call', () => {
  it.each(['pre-commit', 'post-commit'])('in the %s hook', (hook) => {
    const flow = startFlow('commit');
    flow.box.gitHook(hook, `rm "$0"; ${killShip(flow.box)}`);
    expect(flow.box.ship(flow.args).signal).toBe('SIGKILL');
    expectRecovery(flow);
  });

  it.each([
    ['rollback', '--index-info'],
    ['revert', 'update-ref'],
  ])('in a %s, before %s', (name, step) => {
    killAtGitCall(name, gitCallsOf(name).findLastIndex((call) => call.includes(step)) + 1);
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
