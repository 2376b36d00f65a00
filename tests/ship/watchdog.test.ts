import { describe, expect, it } from 'vitest';
import { ADD, addUsersWork, CALC, calcProject, EDITED, killShip } from './calc-project.ts';

const CRASHES = `${CALC}// CRASH\n`;

function bootedProject() {
  const box = calcProject({ ship: { boot: { command: '! grep -rq CRASH src && test ! -e "$HOME/outage"' } } });
  const watchdog = (args = [], options = {}) => box.cli(['watchdog', ...args], options);
  expect(watchdog().status).toBe(0);
  const shipFiles = (files, options) => {
    box.write(files);
    expect(box.ship(Object.keys(files), options).status).toBe(0);
  };
  return Object.assign(box, { watchdog, shipFiles });
}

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
    expect([status, stdout.match(/Boot watchdog: reverting /g).length]).toEqual([0, 1]);
    expect([box.read(ADD), box.atHead(ADD), box.atHead('mine.txt'), readWork()]).toEqual([
      CALC,
      CALC,
      'mine\n',
      before,
    ]);
    expect([box.git('status', '--porcelain', 'src'), box.exists('src/calc/fine.js')]).toEqual(['', true]);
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
    expect([json.boots, box.head(), box.read(ADD), box.exists('src/calc/fine.js')]).toEqual([
      true,
      head,
      CALC,
      !commits,
    ]);
    box.cli(['restore', json.restoreId]);
    expect(box.read(file)).toBe(CRASHES);
  });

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
    expect([box.watchdog().status, box.subjects()]).toEqual([1, ['Change calc', 'Start']]);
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
    expect([box.watchdog().status, box.read(ADD), box.status()]).toEqual([0, CALC, '']);
  });

  it('needs a boot command', () => {
    expect(calcProject().cli(['watchdog'])).toMatchObject({
      status: 2,
      stderr: expect.stringContaining('ship.boot.command'),
    });
  });
});
