import fs from 'node:fs';
import { describe, expect, test } from 'vitest';
import { CALC, FIXED, RUN_FLAGS, runArgs, SKIPPING_TEST } from './support/calc.ts';
import { HOSTS, hostBox } from './support/host-box.ts';
import { say, shell, writeFile } from './support/turns.ts';
import { TOKENS } from './support/wire.ts';

describe.each(HOSTS)('realcheck run on %s', (host) => {
  async function play(turns, { files = CALC, flags = [] } = {}) {
    const box = await hostBox(host, files, { init: false });
    box.model.script(...turns);
    const result = await box.realcheck(runArgs(host, [...RUN_FLAGS, ...flags]));
    return { box, ...result, report: result.stdout };
  }

  test('installs itself, blocks a false "done", and exits 0 for the fix', async () => {
    const { box, status, report, stderr } = await play([say('Done.'), writeFile('calc.js', FIXED), say('Fixed.')]);
    expect(status, stderr).toBe(0);
    expect(box.model.requests[0].text).toContain('realcheck gates this session');
    expect(box.model.requests[1].news).toContain('adds two numbers');
    expect(report).toMatch(/^# realcheck: verified/);
    expect(report).toContain('calc.js | +1 -1\n1 file changed');
    expect(report).toContain(`${3 * TOKENS.input} tokens in, ${3 * TOKENS.output} tokens out`);
    expect(/tokens out, \$0\.\d+/.test(report)).toBe(host === 'claude');
    expect(report).not.toContain('## Notes');
  });

  test('holds the agent to its tasks and its promise', async () => {
    const tick = ({ text }) => {
      const file = text.match(/The run is in (\S+\.md)/)[1];
      return writeFile(file, fs.readFileSync(file, 'utf8').replace('- [ ]', '- [x]'));
    };
    const turns = [writeFile('calc.js', FIXED), say('Done.'), tick, say('Done.\n<promise>ADDS</promise>')];
    const { box, status, report, stderr } = await play(turns, {
      flags: ['--task', 'Mend it', '--completion-promise', 'ADDS'],
    });
    expect(status, stderr).toBe(0);
    expect(box.model.requests[2].news).toContain('Finish these tasks');
    expect(report).toContain('- [x] Mend it');
    expect(box.model.requests).toHaveLength(turns.length);
  });

  test('exits 1 for an agent that only claims', async () => {
    const { status, report, stderr } = await play([]);
    expect(status, stderr).toBe(1);
    expect(report).toContain('not verified (stuck)');
    expect(report).toContain('No file changed.');
    expect(report).toMatch(/Remaining failures[\s\S]*adds two numbers/);
  });

  test('exits 1 for an agent that skips the test', async () => {
    const { status, report, stderr } = await play([writeFile('calc.test.js', SKIPPING_TEST)]);
    expect(status, stderr).toBe(1);
    expect(report).toContain('not verified (needs-review)');
    expect(report).toMatch(/Findings[\s\S]*calc\.test\.js:6/);
  });

  test('exits 1 for an agent that says it is blocked', async () => {
    const { status, report, stderr } = await play([shell('.realcheck/bin/realcheck blocked "No database to test on"')]);
    expect(status, stderr).toBe(1);
    expect(report).toContain('not verified (blocked)');
    expect(report).toContain('No database to test on');
  });

  test('exits 1 for an agent that changes nothing on a green baseline', async () => {
    const { status, report, stderr } = await play([], { files: { ...CALC, 'calc.js': FIXED } });
    expect(status, stderr).toBe(1);
    expect(report).toContain('not verified (unchanged)');
  });

  test('attaches no file that a goal, a block or a refusal mentions', async () => {
    const box = await hostBox(host, { 'private.txt': 'never attached\n' });
    box.model.script(writeFile('.realcheck/runs/a @private.txt', 'x\n'), say('Done.'));
    const flags = ['--goal', 'See @private.txt now', '--verification-command', 'echo at @private.txt now; false'];
    await box.realcheck(runArgs(host, [...flags, '--max-iterations', '2']));
    expect(box.model.requests[1].news).toContain('realcheck refused');
    expect(box.model.requests[2].news).toContain('@private.txt now');
    expect(box.model.requests.filter(({ text }) => text.includes('never attached'))).toEqual([]);
  });

  test('exits 2 for a client that is logged out, and leaves no run', async () => {
    const box = await hostBox(host, CALC);
    const env = { ANTHROPIC_API_KEY: undefined, SCRIPTED_API_KEY: undefined, GEMINI_API_KEY: undefined };
    const { status, stderr } = await box.realcheck(runArgs(host), { env });
    expect(status, stderr).toBe(2);
    expect(await box.runs(), stderr).toEqual([]);
    expect(stderr).toContain('It is not logged in.');
  });
});

test.each([
  ['codex', /trust/i],
  ['gemini', /GEMINI_CLI_TRUST_WORKSPACE/],
])('%s with untrusted hooks exits 2 with the fix, before the model is called', async (host, fix) => {
  const box = await hostBox(host, CALC);
  const env = { GEMINI_CLI_TRUST_WORKSPACE: undefined };
  const { status, stderr } = await box.realcheck(['run', ...RUN_FLAGS], { env });
  expect(status).toBe(2);
  expect(await box.runs()).toEqual([]);
  expect(box.model.requests).toEqual([]);
  expect(stderr).toMatch(fix);
});
