import { it } from 'vitest';
import { FLOWS, gitCallsOf, killAtGitCall } from '../ship/kill-steps.ts';

it.each(Object.keys(FLOWS))(
  'a %s survives a kill at each git call from its first stage on',
  { timeout: 600_000 },
  (name) => {
    const calls = gitCallsOf(name);
    const firstStage = calls.findIndex((call) => call.includes('--numstat'));
    for (let at = firstStage + 1; at <= calls.length; at++) killAtGitCall(name, at);
  },
);
