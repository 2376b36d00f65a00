import { describe, expect, test } from 'vitest';
import { until } from '../support/sandbox.ts';
import { HOSTS, hostBox } from './support/host-box.ts';
import { say, shell, writeFile } from './support/turns.ts';

const COMMAND = 'node src/calc/run.js';
const FILES = { 'src/calc/run.js': "require('./add.js')(1, 2);\n", 'src/calc/add.js': 'module.exports = {};\n' };
const FIX = writeFile('src/calc/add.js', 'module.exports = (a, b) => a + b;\n');

const lessonsIn = (text) => text.match(/\[learned\] .*/g) ?? [];

describe.each(HOSTS)('%s', (host) => {
  test('hears of a failure after its third time and in new sessions, until it is gone', async () => {
    const box = await hostBox(host, FILES);
    const session = async (...turns) => {
      const first = box.model.requests.length;
      box.model.script(...turns, say('Done.'));
      await box.agent('Try the calculator');
      await until(() => !box.exists('.realcheck/selfimprove.kicked'));
      return box.model.requests.slice(first).map(({ text }) => lessonsIn(text));
    };
    const lesson = expect.stringMatching(
      /`node src\/calc\/run\.js` failed 3 times in module `[\w/]*calc` with `TypeError: .*Fix .*realcheck ship/,
    );

    expect(await session(shell(COMMAND), shell(COMMAND), shell(COMMAND))).toEqual([[], [], [], [lesson]]);
    expect((await session(shell(COMMAND), FIX, shell(COMMAND)))[0]).toEqual([lesson]);
    expect(await session()).toEqual([[]]);
    expect((await box.realcheck(['lessons', '--all', '--json'])).json.lessons).toMatchObject([
      { status: 'retired', workedAfterwards: expect.stringContaining('add.js') },
    ]);
  });

  test("leaves a run's audit trail, with each decision in both shapes", async () => {
    const box = await hostBox(host, FILES);
    const forbidden = '.realcheck/bin/realcheck cancel';
    box.model.script(
      shell(`.realcheck/bin/realcheck setup-autonomous --goal Fix --verification-command '${COMMAND}'`),
      shell(COMMAND),
      shell(forbidden),
      FIX,
      shell('echo fine'),
    );
    await box.agent('Fix the calculator');
    const [{ session: sessionId, state }] = await box.runs();
    expect(state).toBe('verified');
    const refusal = { decision: 'rejection', argsPreview: forbidden, tool: expect.any(String) };
    const expected = [
      { type: 'agent.start' },
      { type: 'agent.tool_call', argsPreview: COMMAND },
      {
        type: 'agent.tool_result',
        argsPreview: COMMAND,
        ok: false,
        exitCode: 1,
        error: expect.stringContaining('TypeError'),
      },
      { type: 'agent.tool_result', argsPreview: 'echo fine', ok: true },
      { type: 'agent.tool_result', argsPreview: expect.stringContaining('add.js'), ok: true },
      { type: 'agent.approval', ...refusal },
      { type: 'rejection', ...refusal },
    ];
    for (const row of expected) expect(box.events()).toContainEqual(expect.objectContaining({ sessionId, ...row }));
  });
});

test('a call that Claude Code refuses for want of permission is a rejection, and a preference next time', async () => {
  const box = await hostBox('claude', FILES);
  box.model.script(shell('npm run deploy'));
  await box.client(['-p', 'Deploy', '--permission-mode', 'default']);
  expect(box.events().map(({ type }) => type)).toEqual(['agent.permission_request', 'agent.approval', 'rejection']);
  await box.agent('Again');
  await until(() => !box.exists('.realcheck/selfimprove.kicked'));
  expect(lessonsIn(box.model.requests.at(-1).text)).toEqual([
    expect.stringContaining('`npm run deploy` was rejected by the host'),
  ]);
});
