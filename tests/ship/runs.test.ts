import { describe, expect, it } from 'vitest';
import { ADD, addUsersWork, brokenCalc, EDITED, QUICK_CHECK, WRONG } from './calc-project.ts';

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

  it('rolls a named file back to how it was at arming', () => {
    const box = brokenCalc();
    box.write({ [ADD]: `${WRONG}// mine\n` });
    box.git('add', ADD);
    box.arm(QUICK_CHECK);
    box.write({ [ADD]: 'exports.add = (;\n' });
    expect(box.ship(['--rollback', ADD]).json.syntaxError).toContain(`${ADD}:1`);
    expect([box.read(ADD), box.status()]).toEqual([`${WRONG}// mine\n`, `M  ${ADD}\n`]);
  });
});
