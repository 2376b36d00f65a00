import { expect, it } from 'vitest';
import { hostBox } from './support/host-box.ts';
import { say, shell } from './support/turns.ts';

const LAUNCHER = '.realcheck/bin/realcheck';

it.each(['claude', 'codex', 'gemini'])("the stop of %s reuses the pass of its agent's verify", async (host) => {
  const box = await hostBox(host, { 'check.sh': 'grep -q right answer.txt\n', 'answer.txt': 'wrong\n' });
  box.commit('Install');
  box.model.script(
    shell(`${LAUNCHER} setup-autonomous --goal 'Fix it' --verification-command 'sh check.sh'`),
    shell('echo right > answer.txt'),
    shell(`${LAUNCHER} verify`),
    say('Fixed.'),
  );
  await box.agent('Fix the answer');
  const checks = box.events().filter(({ type }) => type === 'gate.check');
  expect(checks.at(-1)).toMatchObject({ trigger: 'stop', passed: true, reused: true });
});
