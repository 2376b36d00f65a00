import { expect, it } from 'vitest';
import { hostBox } from './support/host-box.ts';
import { say, shell } from './support/turns.ts';

const calc = (operator) => `const [a, b] = process.argv[2].split('+').map(Number);\nconsole.log(a ${operator} b);\n`;
const config = {
  verification: { command: 'test "$(node calc.js 2+3)" = 5' },
  ship: {
    health: { command: 'node calc.js 0+0' },
    modules: { calc: { paths: ['calc.js'], tests: [{ command: 'node calc.js 1+1', expect: '2' }] } },
  },
};

async function brokenCalc(host) {
  const box = await hostBox(host, { 'calc.js': calc('-'), '.realcheck/config.yaml': config });
  box.commit('Install');
  return box;
}

function expectShipped(box) {
  expect(box.git('show', '--name-only', '--format=%s')).toBe('Fix calc\n\ncalc.js');
  expect(box.exec('node', ['calc.js', '1+1']).stdout).toBe('2\n');
  expect(box.events().filter(({ type }) => type === 'ship.decision')).toMatchObject([
    { autoApproved: true, reverted: false },
  ]);
}

it('Claude Code fixes the calc command and ships it with no person', async () => {
  const box = await brokenCalc('claude');
  box.model.script(
    shell("sed -i.old 's/a - b/a + b/' calc.js && rm calc.js.old"),
    shell(".realcheck/bin/realcheck ship -m 'Fix calc' calc.js"),
    say('Fixed and committed.'),
  );
  await box.agent('The calc command is broken, fix it');
  expect(box.model.requests[0].text).toContain('realcheck ship -m');
  expect(box.model.requests[2].news).toMatch(/ok +tests.*ok +health.*Confidence 100.*clean checkout.*Committed/s);
  expectShipped(box);
});

it.each(['claude', 'codex', 'gemini'])('a run armed with --ship commits from the Stop hook of %s', async (host) => {
  const box = await brokenCalc(host);
  box.model.script(
    shell(".realcheck/bin/realcheck setup-autonomous --goal 'Fix calc' --ship"),
    say('Done.'),
    shell("sed -i.old 's/a - b/a + b/' calc.js && rm calc.js.old"),
    say('Fixed.'),
  );
  await box.agent('The calc command is broken, fix it');
  expectShipped(box);
});
