import { describe, expect, it } from 'vitest';
import { installed } from '../support/installed.ts';
import {
  ADD,
  addUsersWork,
  brokenCalc,
  CHECK,
  calcFiles,
  EDITED,
  QUICK_CHECK,
  WRONG,
  withShip,
} from './calc-project.ts';

describe("shipping a session's run", () => {
  it('commits what the run changed from the Stop hook, once it is verified', () => {
    const box = brokenCalc();
    const readWork = addUsersWork(box);
    const before = readWork();
    box.arm(QUICK_CHECK, ['--ship']);
    expect(box.stop().blocked).toBe(true);
    expect(box.subjects()[0]).toBe('Install');
    box.write({ [ADD]: EDITED });
    expect(box.stop().notice).toMatch(/verified.*Ship: Committed/is);
    expect(box.subjects()[0]).toBe('Fix it');
    expect(box.committedFiles()).toEqual([ADD]);
    expect(readWork()).toEqual(before);
    expect(box.read('.realcheck/runs/s1.report.md')).toContain('Ship: Committed');
  });

  it('rolls a named file back to how it was at arming', () => {
    const box = brokenCalc();
    box.write({ [ADD]: `${WRONG}// mine\n` });
    box.git('add', ADD);
    box.arm(QUICK_CHECK);
    box.write({ [ADD]: 'exports.add = (;\n' });
    expect(box.ship(['--rollback', ADD]).json.syntaxError).toContain(`${ADD}:1`);
    expect(box.read(ADD)).toBe(`${WRONG}// mine\n`);
    expect(box.status()).toBe(`M  ${ADD}\n`);
  });
});

const PRINT = 'src/report/print.js';

function configuredProject(command) {
  return withShip(installed({ ...calcFiles, [ADD]: WRONG }, { config: { verification: { command } } }));
}

function verifiedRun(box, edits, session = 's1') {
  const { id } = box.arm(QUICK_CHECK, ['--json', '--session', session]).json;
  box.write(edits);
  box.stop({ session_id: session });
  return id;
}

describe('the check that a ship is scored by', () => {
  it("is never another run's", () => {
    const box = brokenCalc();
    box.arm(CHECK);
    box.write({ [ADD]: EDITED });
    expect(box.ship([ADD]).json.holds).toContain('no test ran: set verification.command');
  });

  it('includes the detected one, when a person names the files of a run that has ended', () => {
    const box = brokenCalc();
    box.write({ 'package.json': { scripts: { test: CHECK } } });
    verifiedRun(box, { [ADD]: 'exports.add = (a, b) => a + b + 1;\n' });
    expect(box.ship([ADD]).json.errors).toEqual([expect.stringContaining('`npm test` exited')]);
  });

  it("includes the detected one, when a --ship run's own counts no test", () => {
    const box = brokenCalc();
    box.write({ 'package.json': { scripts: { test: CHECK } } });
    box.commit('Add a test script');
    box.arm(QUICK_CHECK, ['--ship']);
    box.write({ [ADD]: 'exports.add = (a, b) => a + b + 1;\n' });
    expect(box.stop().notice).toMatch(/Not committed\..* Cause: `npm test` exited with code 1\. Report: \S+$/);
    expect(box.read('.realcheck/runs/s1.report.md')).toMatch(
      /## Why nothing was committed\n.*`npm test` exited.*Assertion/s,
    );
  });

  it("includes the configured one, when the run's own is narrower", () => {
    const box = configuredProject(`grep -q String ${PRINT}`);
    box.arm(QUICK_CHECK, ['--ship']);
    box.write({ [ADD]: EDITED, [PRINT]: '' });
    expect(box.stop().notice).toMatch(/Not committed.*grep -q String/);
    expect(box.subjects()[0]).toBe('Install');
  });

  it("includes the run's own, when the configured one passes", () => {
    const box = configuredProject(`grep -q String ${PRINT}`);
    const { id } = box.arm(QUICK_CHECK, ['--json']).json;
    box.write({ [ADD]: `${WRONG}exports.more = 1;\n` });
    expect(box.ship(['--run', id]).json.errors).toEqual([expect.stringContaining(QUICK_CHECK)]);
  });

  it.each([`node --check ${ADD}`, `[ -s ${ADD} ] && ls src`, 'echo "Ran 0 tests in 0.001s"'])(
    'does not count if it is %s',
    (check) => {
      const box = brokenCalc();
      box.arm(check);
      box.write({ [ADD]: EDITED });
      expect(box.ship([]).json.holds).toContain('the verification command ran no test');
    },
  );
});

describe("an older run's command", () => {
  it("commits that run's files and no later run's", () => {
    const box = brokenCalc();
    const first = verifiedRun(box, { [ADD]: EDITED });
    verifiedRun(box, { 'todo.txt': 'later\n' });
    expect(box.cli(['ship', '--run', first, '-m', 'Add']).stdout).toContain(`): ${ADD}.`);
    expect(box.committedFiles()).toEqual([ADD]);
  });

  it.each(['s1', 's2'])('refuses a file that a later run of %s changed too', (session) => {
    const box = brokenCalc();
    const first = verifiedRun(box, { [ADD]: EDITED });
    const second = verifiedRun(box, { [ADD]: `${EDITED}exports.half = 1;\n` }, session);
    expect(box.ship(['--run', first]).stderr).toContain(`Run ${second} has changed ${ADD}`);
  });

  it('commits no later edit once its work is in', () => {
    const box = brokenCalc();
    const id = verifiedRun(box, { [ADD]: EDITED });
    box.ship(['--run', id]);
    box.write({ [ADD]: `${EDITED}exports.half = 1;\n` });
    expect(box.ship(['--run', id]).stderr).toContain('has changed again');
  });
});

describe('--ship and a git hook', () => {
  function armedWithHook(name, script, flags = []) {
    const box = brokenCalc();
    box.gitHook(name, script);
    box.arm(QUICK_CHECK, ['--ship', ...flags]);
    box.write({ [ADD]: EDITED });
    return box;
  }

  it('commits the files as the hook fixed them', () => {
    const box = armedWithHook('pre-commit', `grep -q strict ${ADD} && exit; echo '"use strict";' >> ${ADD}; exit 1`);
    expect(box.stop().notice).toContain('Ship: Committed');
    expect(box.atHead(ADD)).toContain('use strict');
    expect(box.status()).toBe('');
  });

  it('sends the agent back when the fix breaks the check', () => {
    const box = armedWithHook('pre-commit', `echo 'exports.add = null;' > ${ADD}; exit 1`);
    expect(box.stop().reason).toContain(`\`${QUICK_CHECK}\` exited with code 1`);
    expect(box.state().state).toBe('active');
  });

  it('sends the agent back with what the hook said, and commits once that is met', () => {
    const box = armedWithHook('pre-commit', 'test -f CHANGES.md || { echo "add a changelog entry"; exit 1; }');
    expect(box.stop().reason).toMatch(/Blocked stop 1 of.*add a changelog entry/s);
    box.write({ 'CHANGES.md': 'Fixed\n' });
    expect(box.stop().blocked).toBe(false);
    expect(box.committedFiles()).toEqual(['CHANGES.md', ADD]);
  });

  it('lets the agent meet a rule about the message', () => {
    const box = armedWithHook('commit-msg', 'grep -q ^fix: "$1"');
    box.exec('sh', [
      '-c',
      box
        .stop()
        .reason.match(/run: (.* ship .*)/)[1]
        .replace('MESSAGE', 'fix: add'),
    ]);
    expect(box.stop().notice).toContain('committed already');
    expect(box.state().shipped).toBe(true);
  });

  it('blocks no more often than the limit, though the hook changes files each time', () => {
    const box = armedWithHook('pre-commit', `echo // >> ${ADD}; exit 1`, ['--max-iterations', '1']);
    expect(box.stop().blocked).toBe(true);
    expect(box.stop().notice).toContain('Not committed');
    expect(box.state()).toMatchObject({ state: 'verified', shipped: false });
    expect(box.cli(['status']).stdout).toContain('nothing was committed');
  });

  it("does not send the agent back over a fault of git's own", () => {
    const box = armedWithHook('pre-commit', ':');
    box.git('config', 'user.name', '');
    expect(box.stop().notice).toContain('Not committed');
  });
});

describe("a person's edits during the run", () => {
  const pause = () => new Promise((resolve) => setTimeout(resolve, 40));

  function agentWrites(box, file, content) {
    const call = { tool_name: 'Write', tool_use_id: file, tool_input: { file_path: box.path(file), content } };
    box.hook('pre-tool', call);
    box.write({ [file]: content });
    box.hook('post-tool', { ...call, tool_response: {} });
  }

  async function personWrites(box, files) {
    await pause();
    box.write(files);
    await pause();
  }

  it('are left out by --ship, and the receipt names both sides', async () => {
    const box = brokenCalc();
    box.write({ 'notes.txt': 'before the run\n' });
    box.arm(QUICK_CHECK, ['--ship']);
    await personWrites(box, { 'notes.txt': 'during it\n', 'diary.md': 'mine\n' });
    agentWrites(box, ADD, EDITED);
    expect(box.stop().notice).toMatch(/Committed .*: src\/calc\/add.js\..*Left out.*: diary.md, notes.txt\./);
    expect(box.committedFiles()).toEqual([ADD]);
    expect(box.read('notes.txt')).toBe('during it\n');
  });

  it("are left out by a later ship of the run, but a correction of the agent's file is not", async () => {
    const box = brokenCalc();
    const { id } = box.arm(QUICK_CHECK, ['--json']).json;
    agentWrites(box, ADD, EDITED);
    await personWrites(box, { 'todo.txt': 'mine\n' });
    box.stop();
    box.arm(QUICK_CHECK);
    box.cli(['cancel']);
    await personWrites(box, { [ADD]: `${EDITED}// reviewed\n` });
    expect(box.ship(['--run', id]).json).toMatchObject({ files: [ADD], leftOut: ['todo.txt'], commit: box.head() });
  });

  it('keep the change from being committed at all, if it needs them', async () => {
    const box = brokenCalc();
    box.arm(CHECK, ['--ship']);
    await personWrites(box, { 'src/calc/sum.js': 'exports.sum = (a, b) => a + b;\n' });
    agentWrites(box, ADD, "exports.add = require('./sum.js').sum;\n");
    expect(box.stop().notice).toMatch(/Not committed.*src\/calc\/sum.js.*fails without the files left out/);
    expect(box.subjects()[0]).toBe('Install');
  });

  it('do not include what a git hook fixed before it sent the agent back', async () => {
    const box = brokenCalc();
    box.gitHook('pre-commit', `test -f CHANGES.md && exit; echo // >> ${ADD}; exit 1`);
    box.arm(QUICK_CHECK, ['--ship']);
    agentWrites(box, ADD, EDITED);
    expect(box.stop().blocked).toBe(true);
    agentWrites(box, 'CHANGES.md', 'Fixed\n');
    box.stop();
    expect(box.committedFiles()).toEqual(['CHANGES.md', ADD]);
  });
});
