import { expect, test } from 'vitest';
import { CALC, FIXED } from './support/calc.ts';
import { HOSTS, hostBox } from './support/host-box.ts';
import { say, shell, writeFile } from './support/turns.ts';

test.each(HOSTS)('always on, %s has every turn that edits checked, and no other', async (host) => {
  const box = await hostBox(host, { ...CALC, 'calc.js': FIXED }, { init: false });
  await box.realcheck(['init', '--host', host, '--always']);
  // A new failure's second try is a partial one.
  const isWholeCheck = ({ type, trigger, partial }) => type === 'gate.check' && trigger === 'stop' && !partial;
  const checks = () => box.events().flatMap((event) => (isWholeCheck(event) ? event.passed : []));
  const lastSession = { claude: ['--continue'], codex: ['resume', '--last'], gemini: ['--resume', 'latest'] }[host];
  async function turn(prompt, args, ...turns) {
    box.model.script(...turns);
    const before = box.model.requests.length;
    const { status, stderr } = await box.agent(prompt, { args });
    expect(status, stderr).toBe(0);
    return box.model.requests.slice(before);
  }

  await turn('What does add do?', [], shell('cat calc.js'), say('It adds.'));
  expect(box.events().filter(({ type }) => type.startsWith('gate.'))).toEqual([]);

  const breaking = [writeFile('calc.js', CALC['calc.js']), say('Done.')];
  const second = await turn(
    'Tidy it',
    lastSession,
    ...breaking,
    writeFile('calc.js', `// Tidy.\n${FIXED}`),
    say('Mended.'),
  );
  expect(second[2].news).toContain('adds two numbers');
  expect(checks()).toEqual([false, true]);

  const third = await turn(
    'Tidy it again',
    lastSession,
    ...breaking,
    writeFile('calc.js', FIXED),
    say('Mended again.'),
  );
  expect(third[2].news).toContain('adds two numbers');
  expect(checks()).toEqual([false, true, false, true]);
  expect(new Set((await box.runs()).map(({ session }) => session)).size).toBe(1);
});
