import { describe, expect, it } from 'vitest';
import { installed } from '../support/installed.ts';
import { ADD, addUsersWork, CHECK, calcFiles, EDITED, QUICK_CHECK, WRONG, withShip } from './calc-project.ts';

const brokenCalc = () => withShip(installed({ ...calcFiles, [ADD]: WRONG }));

describe("shipping a session's run", () => {
  it('commits what the run changed from the Stop hook, once it is verified', () => {
    const box = brokenCalc();
    const readWork = addUsersWork(box);
    const before = readWork();
    box.arm(QUICK_CHECK, ['--ship']);
    expect([box.stop().blocked, box.subjects()[0]]).toEqual([true, 'Install']);
    box.write({ [ADD]: EDITED });
    expect(box.stop().notice).toMatch(/verified.*Ship: Committed/is);
    expect([box.subjects()[0], box.committedFiles(), readWork()]).toEqual(['Fix it', [ADD], before]);
    expect(box.read('.realcheck/runs/s1.report.md')).toContain('Ship: Committed');
  });

  it('stays verified, and says why, when it cannot ship', () => {
    const box = brokenCalc();
    box.write({ [ADD]: `${WRONG}// mine\n` });
    box.arm(QUICK_CHECK, ['--ship']);
    box.write({ [ADD]: `${EDITED}// mine\n` });
    expect(box.stop().notice).toContain(`Uncommitted work from before the run is in ${ADD}`);
    expect([box.state().state, box.subjects()[0]]).toEqual(['verified', 'Install']);
  });

  it('holds test edits until a person has approved them, and not after', () => {
    const box = brokenCalc();
    box.arm(CHECK);
    box.write({ 'test/add.test.js': calcFiles['test/add.test.js'].replace('2)', '0)') });
    expect([box.stop().blocked, box.stop().blocked]).toEqual([true, false]);
    expect(box.ship([]).json.decision).toBe('approval-required');
    expect(box.cli(['approve', '--session', 's1', '--json']).json).toEqual({ session: 's1', approved: true });
    expect(box.ship([]).json).toMatchObject({ holds: [], commit: box.head() });
  });

  it('rolls a named file back to how it was at arming', () => {
    const box = brokenCalc();
    box.write({ [ADD]: `${WRONG}// mine\n` });
    box.git('add', ADD);
    box.arm(QUICK_CHECK);
    box.write({ [ADD]: 'exports.add = (;\n' });
    expect(box.ship(['--rollback', ADD]).json.syntaxError).toContain(`${ADD}:1`);
    expect([box.read(ADD), box.status()]).toEqual([`${WRONG}// mine\n`, `M  ${ADD}\n`]);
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
