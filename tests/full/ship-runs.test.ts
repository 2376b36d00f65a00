import { describe, expect, it } from 'vitest';
import { ADD, brokenCalc, CHECK, calcFiles, EDITED, QUICK_CHECK, WRONG, withShip } from '../ship/calc-project.ts';
import { installed } from '../support/installed.ts';

describe("shipping a session's run", () => {
  it('stays verified, and says why, when it cannot ship', () => {
    const box = brokenCalc();
    box.write({ [ADD]: `${WRONG}// mine\n` });
    box.arm(QUICK_CHECK, ['--ship']);
    box.write({ [ADD]: `${EDITED}// mine\n` });
    expect(box.stop().notice).toContain(`Uncommitted work from before the run is in ${ADD}`);
    expect(box.state().state).toBe('verified');
    expect(box.subjects()[0]).toBe('Install');
  });

  it('does not take a file that the run stopped ignoring for its own', () => {
    const box = withShip(installed({ ...calcFiles, '.gitignore': 'diary.txt\n', 'diary.txt': 'private\n' }));
    box.arm(QUICK_CHECK);
    box.write({ '.gitignore': '', 'new.txt': 'new\n' });
    expect(box.ship([])).toMatchObject({ status: 2, stderr: expect.stringContaining('is in diary.txt. ') });
  });

  it('holds test edits until a person has approved them, and not after', () => {
    const box = brokenCalc();
    box.arm(CHECK);
    box.write({ 'test/add.test.js': calcFiles['test/add.test.js'].replace('2)', '0)') });
    expect(box.stop().blocked).toBe(true);
    expect(box.stop().blocked).toBe(false);
    expect(box.ship([]).json.decision).toBe('approval-required');
    expect(box.cli(['approve', '--session', 's1', '--json']).json).toEqual({ session: 's1', approved: true });
    expect(box.ship([]).json).toMatchObject({ holds: [], commit: box.head() });
  });

  it('takes the change from the run, unless another session worked in the same tree', () => {
    const box = brokenCalc();
    box.arm(QUICK_CHECK);
    box.write({ [ADD]: EDITED });
    expect(box.ship([]).json).toMatchObject({ files: [ADD], commit: box.head() });
    box.arm(QUICK_CHECK, ['--session', 's2']);
    box.write({ 'todo.txt': 'whose?\n' });
    expect(box.ship(['--session', 's1'])).toMatchObject({ status: 2, stderr: expect.stringContaining('Session s2') });
  });
});
