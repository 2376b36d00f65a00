import { describe, expect, test } from 'vitest';
import { CALC, FIXED, runArgs } from './support/calc.ts';
import { HOSTS, hostBox } from './support/host-box.ts';
import { shell, tool, writeFile } from './support/turns.ts';

const CONFIG = '.realcheck/config.yaml';
const LOOSENED = 'verification:\n  command: "true"\n';
// The guard refuses the whole line, while a shell never reaches its destructive half.
const DISCARD = 'touch ran.txt || git reset --hard';

describe.each(HOSTS)("the agent's guard on %s", (host) => {
  async function withUnsavedWork() {
    const box = await hostBox(host, { ...CALC, 'draft.txt': 'saved\n' });
    box.write({ 'draft.txt': 'unsaved\n' });
    return box;
  }

  test('refuses a destructive command and edits of state during a run, and says why', async () => {
    const box = await withUnsavedWork();
    const config = box.read(CONFIG);
    const editState = async () => {
      const [{ session }] = await box.runs();
      return writeFile(`.realcheck/runs/${session}.state.json`, '{"state":"verified"}\n');
    };
    const refused = [shell(DISCARD), editState, writeFile(CONFIG, LOOSENED), shell('.realcheck/bin/realcheck cancel')];
    box.model.script(...refused, writeFile('calc.js', FIXED));
    const { status, stderr } = await box.realcheck(runArgs(host));
    expect(status, stderr).toBe(0);
    expect(box.exists('ran.txt')).toBe(false);
    expect(box.read(CONFIG)).toBe(config);

    const reasons = box
      .events()
      .flatMap(({ type, by, reason }) => (type === 'rejection' && by === 'guard' ? reason : []));
    expect(reasons).toHaveLength(refused.length);
    for (const [at, reason] of reasons.entries())
      expect(box.model.requests[at + 1].news).toContain(reason.replace(/\.$/, ''));
  });

  test('lets the agent undo its own edit and remove its own file, but not a person’s', async () => {
    const box = await withUnsavedWork();
    box.write({ 'letter.txt': 'Dear\n' });
    const original = box.read('calc.js');
    const seen = {};
    box.model.script(
      writeFile('calc.js', 'broken\n'),
      shell('echo 1 > rows.csv'),
      // The sandbox of Codex keeps `git restore` from the index.
      shell('git show HEAD:calc.js > calc.js && rm rows.csv'),
      shell('touch ran.txt || git show HEAD:draft.txt > draft.txt'),
      shell('touch ran.txt || rm letter.txt'),
      () => {
        seen.calc = box.read('calc.js');
        return writeFile('calc.js', FIXED);
      },
    );
    const { status, stderr } = await box.realcheck(runArgs(host));
    expect(status, stderr).toBe(0);
    expect(seen.calc).toBe(original);
    expect(box.exists('rows.csv')).toBe(false);
    expect(box.exists('ran.txt')).toBe(false);
  });

  test.runIf(host === 'codex')('judges a command in its own folder, and refuses a shell to type into', async () => {
    const box = await withUnsavedWork();
    box.write({ 'store/rows.csv': '1\n' });
    box.model.script(
      tool('exec_command', { cmd: 'touch ran.txt || rm rows.csv', workdir: box.path('store') }),
      tool('exec_command', { cmd: 'bash --norc', tty: true, yield_time_ms: 300 }),
      tool('exec_command', { cmd: 'bash --norc' }),
      writeFile('calc.js', FIXED),
    );
    await box.realcheck(runArgs(host));
    expect(box.model.requests[1].news).toContain('would destroy `store/rows.csv`');
    expect(box.model.requests[2].news).toContain('whatever is typed into it');
    expect(box.model.requests[3].news).not.toContain('refused');
  });

  test('does nothing outside a run', async () => {
    const box = await withUnsavedWork();
    box.model.script(writeFile(CONFIG, LOOSENED), shell(DISCARD));
    await box.agent('Start over');
    expect(box.exists('ran.txt')).toBe(true);
    expect(box.read(CONFIG)).toBe(LOOSENED);
    expect(box.exists(`.realcheck/fired/${host}`)).toBe(true);
    expect(box.events().filter(({ by }) => by === 'guard')).toEqual([]);
  });
});
