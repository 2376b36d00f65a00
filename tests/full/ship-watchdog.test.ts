import { describe, expect, it } from 'vitest';
import { ADD, bootedProject, CALC, CRASHES, killShip } from '../ship/calc-project.ts';

describe('the boot watchdog', () => {
  it('reverts nothing when the last good commit fails too, a commit is old, or work is in the way', () => {
    const box = bootedProject();
    box.shipFiles({ [ADD]: CRASHES });
    box.write({ '../outage': '' });
    expect(box.watchdog(['--restore']).stdout).toContain('does not boot either');
    box.write({ '../outage': null, [ADD]: `${CRASHES}// mine\n` });
    expect(box.watchdog().stdout).toContain(`would touch uncommitted work in ${ADD}`);
    box.git('reset', '-q', '--hard', 'HEAD^');
    box.shipFiles(
      { [ADD]: CRASHES },
      { env: { GIT_COMMITTER_DATE: new Date(Date.now() - 25 * 3600e3).toISOString() } },
    );
    expect(box.watchdog().status).toBe(1);
    expect(box.subjects()).toEqual(['Change calc', 'Start']);
  });

  it('does not bring a deleted file back over an ignored one', () => {
    const box = bootedProject();
    box.shipFiles({ [ADD]: CRASHES, 'notes.txt': null, '.gitignore': 'notes.txt\n' });
    box.write({ 'notes.txt': 'mine\n' });
    expect(box.watchdog()).toMatchObject({ status: 1, stdout: expect.stringContaining('work in notes.txt') });
    expect(box.read('notes.txt')).toBe('mine\n');
  });

  it('finishes a revert that was killed', () => {
    const box = bootedProject();
    box.shipFiles({ [ADD]: CRASHES });
    box.gitHook('reference-transaction', `[ "$1" = committed ] || exit 0; rm "$0"; ${killShip(box)}`);
    expect(box.watchdog().signal).toBe('SIGKILL');
    expect(box.watchdog().status).toBe(0);
    expect(box.read(ADD)).toEqual(CALC);
    expect(box.status()).toBe('');
  });
});
