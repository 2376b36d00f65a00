import { expect, test } from 'vitest';
import { installed } from '../support/installed.ts';

test.each([
  ['claude', 'post-tool', { tool_response: { error: 'x' } }, false],
  ['codex', 'pre-tool', { tool_input: { command: 'realcheck status' } }, false],
  ['codex', 'post-tool', {}, true],
  ['gemini', 'pre-tool', { tool_input: { command: 'ls' } }, false],
  ['gemini', 'pre-tool', { tool_input: { command: 'realcheck status' } }, true],
  ['gemini', 'post-tool', { tool_response: { llmContent: 'ok' } }, false],
  ['gemini', 'post-tool', { tool_response: { llmContent: 'Exit Code: 2' } }, true],
])('with no run, %s %s on %j starts Node: %s', (host, event, payload, starts) => {
  const box = installed({ spy: '#!/bin/sh\ncat > started\n' }, { hosts: host });
  box.write({ '.realcheck/runtime/node-path': `${box.path('spy')}\n` });
  box.hook(event, payload, { host });
  expect(box.exists('started')).toBe(starts);
});
