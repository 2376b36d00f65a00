import { describe, expect, it } from 'vitest';
import { ADD, addUsersWork, bootedProject, CALC, CRASHES, calcProject, EDITED } from './calc-project.ts';

describe('the boot watchdog', () => {
  it("reverts shipped commits until it boots, and leaves older ones and a person's", () => {
    const box = bootedProject();
    box.shipFiles({ 'src/calc/fine.js': EDITED });
    box.shipFiles({ [ADD]: CRASHES });
    box.write({ 'mine.txt': 'mine\n' });
    box.commit('Mine');
    const readWork = addUsersWork(box);
    const before = readWork();
    const { status, stdout } = box.watchdog();
    expect(status).toBe(0);
    expect(stdout.match(/Boot watchdog: reverting /g).length).toBe(1);
    expect(box.read(ADD)).toEqual(CALC);
    expect(box.atHead(ADD)).toEqual(CALC);
    expect(box.atHead('mine.txt')).toBe('mine\n');
    expect(readWork()).toEqual(before);
    expect(box.git('status', '--porcelain', 'src')).toBe('');
    expect(box.exists('src/calc/fine.js')).toBe(true);
    box.cli(['restore', /restore (\w+)/.exec(stdout)[1]]);
    expect(box.read(ADD)).toBe(CRASHES);
  });

  it.each([
    ['uncommitted edit', ADD, false, 'uncommitted work'],
    ['new file', 'src/plugin.js', false, 'uncommitted work'],
    ['commit', ADD, true, 'another commit'],
  ])("reports a person's %s, and --restore recovers", (_, file, commits, blame) => {
    const box = bootedProject();
    box.shipFiles({ 'src/calc/fine.js': EDITED });
    box.write({ [file]: CRASHES });
    if (commits) box.commit('Mine');
    const head = box.head();
    expect(box.watchdog()).toMatchObject({ status: 1, stdout: expect.stringMatching(`${blame}.*${file}`) });
    expect(box.read(file)).toBe(CRASHES);
    const { json } = box.watchdog(['--restore', '--json']);
    expect(json.boots).toBe(true);
    expect(box.head()).toEqual(head);
    expect(box.read(ADD)).toEqual(CALC);
    expect(box.exists('src/calc/fine.js')).toEqual(!commits);
    box.cli(['restore', json.restoreId]);
    expect(box.read(file)).toBe(CRASHES);
  });

  it('needs a boot command', () => {
    expect(calcProject().cli(['watchdog'])).toMatchObject({
      status: 2,
      stderr: expect.stringContaining('ship.boot.command'),
    });
  });
});
