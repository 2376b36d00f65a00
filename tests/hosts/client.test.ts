import fc from 'fast-check';
import { expect, test } from 'vitest';
import { codexClient } from '../../src/hosts/codex/client.ts';
import { geminiClient } from '../../src/hosts/gemini/client.ts';
import { HOST_NAMES, HOSTS } from '../../src/hosts/index.ts';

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
        expect(typeof text).toBe('string');
        expect(typeof (failure?.message ?? '')).toBe('string');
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
