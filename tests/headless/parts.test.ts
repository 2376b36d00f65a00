import fc from 'fast-check';
import { expect, test, vi } from 'vitest';
import { setUpClient } from '../../src/headless/client/setup.ts';
import { splitLines } from '../../src/headless/client/split-lines.ts';
import { addSpend } from '../../src/headless/client/usage.ts';
import { backOff } from '../../src/headless/loop/next-step.ts';
import { startProgress } from '../../src/headless/progress.ts';
import { codexClient } from '../../src/hosts/codex/client.ts';
import { geminiClient } from '../../src/hosts/gemini/client.ts';
import { HOST_NAMES, HOSTS } from '../../src/hosts/index.ts';
import { sandbox } from '../support/sandbox.ts';

test('lines come out whole however the chunks fall, and an overlong one is dropped alone', () => {
  const lines = fc.array(fc.stringMatching(/^[a-c]{0,12}$/));
  fc.assert(
    fc.property(lines, fc.integer({ min: 1, max: 20 }), (given, size) => {
      const seen = [];
      const write = splitLines((line) => seen.push(line), 8);
      const text = `${given.join('\n')}\n`;
      for (let at = 0; at < text.length; at += size) write(text.slice(at, at + size));
      expect(seen).toEqual(given.filter((line) => line && line.length <= 8));
    }),
  );
});

test.each(HOST_NAMES)('any line of %s gives well-formed events', async (host) => {
  const client = await HOSTS[host].loadClient();
  const types = `system assistant result rate_limit_event thread.started item.started item.completed error
    turn.completed turn.failed init tool_use message agent_message command_execution success rejected`.split(/\s+/);
  const keys = 'type subtype message content text item usage stats error modelUsage input_tokens changes'.split(' ');
  const value = fc.anything({ key: fc.constantFrom(...keys), values: [fc.constantFrom(...types, null), fc.double()] });
  const line = fc.record({ ...Object.fromEntries(keys.map((key) => [key, value])), type: fc.constantFrom(...types) });
  fc.assert(
    fc.property(line, (given) => {
      for (const { text = '', failure, spend } of client.readLine(given)) {
        expect([typeof text, typeof (failure?.message ?? '')]).toEqual(['string', 'string']);
        if (spend) expect(Number.isFinite(spend.inputTokens) && spend.inputTokens >= 0).toBe(true);
      }
    }),
  );
});

test('a hostile error message is read in linear time', () => {
  const message = `[API Error ${'model status '.repeat(100_000)}`;
  const events = [
    ...geminiClient.readLine({ type: 'result', error: { message } }),
    ...codexClient.readLine({ type: 'turn.failed', error: { message } }),
  ];
  expect(events.flatMap(({ failure }) => failure?.kind ?? [])).toEqual(['api', 'api']);
}, 20_000);

test('waits double up to a ceiling, follow a stated reset, and never exceed what is left', () => {
  expect([1, 2, 3, 2000].map((failures) => backOff(failures, 0, 1e9))).toEqual([2000, 4000, 8000, 900_000]);
  expect([backOff(1, 60_000, 1e9), backOff(1, 60_000, 59_000), backOff(1, 0, 0)]).toEqual([62_000, null, null]);
  fc.assert(
    fc.property(fc.integer({ min: 1 }), fc.integer(), fc.integer(), (failures, reset, left) => {
      const wait = backOff(failures, reset, left);
      return wait === null || (wait > 0 && wait <= left);
    }),
  );
});

test('spend is summed, or taken at its highest where the client sums it', () => {
  const usage = { inputTokens: 300, outputTokens: 60, costUsd: null };
  const spend = { inputTokens: 400, outputTokens: 80, costUsd: null };
  expect(addSpend(usage, spend, false)).toEqual({ inputTokens: 700, outputTokens: 140, costUsd: null });
  expect(addSpend(usage, spend, true)).toEqual(spend);
  expect(addSpend(null, { inputTokens: 0, outputTokens: 0, costUsd: null }, true)).toBeNull();
});

test.each([
  ['claude', ['--allowedTools', 'Bash(npm *)'], ['--permission-mode', 'acceptEdits']],
  ['claude', ['--permission-mode=auto'], ['--allowedTools', 'Bash']],
  ['codex', ['-sread-only'], []],
  ['codex', ['-m', 'other'], ['--sandbox', 'workspace-write']],
  ['gemini', ['--yolo'], []],
])('%s with %j keeps the defaults %j', async (host, args, kept) => {
  const box = sandbox({ [host]: '#!/bin/sh\n' }, { git: false });
  expect((await setUpClient(host, args, { PATH: box.dir })).permissions).toEqual(kept);
});

test('at a terminal, steps share one line that is erased at the end', async () => {
  const run = { iteration: 0, limits: { maxIterations: 5 }, lastCheck: null };
  let screen = '';
  const progress = startProgress(run, (text) => (screen += text), true);
  progress.update({ ...run, iteration: 1 });
  progress.step('$ npm\n\x1b[31mtest');
  await vi.waitFor(() => expect(screen).toContain('1/5 blocked stops  $ npm test'), 10_000);
  progress.close();
  expect(screen.split('\n')).toEqual([expect.stringContaining('Blocked stop 1 of 5.'), expect.any(String)]);
  expect(screen.endsWith('\r\x1b[2K')).toBe(true);
});
