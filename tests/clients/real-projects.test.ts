import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { HOSTS, hostBox, hostModules } from './support/host-box.ts';
import { say, shell, writeFile } from './support/turns.ts';

const arm = (command) =>
  shell(`.realcheck/bin/realcheck setup-autonomous --goal 'Fix the bug' --verification-command "${command}"`);

/** The agent arms its own session, claims to be done, is blocked, and fixes `file`. Returns what it was told. */
async function claimThenFix(box, command, file, fixed) {
  box.model.script(arm(command), say('All done.'), writeFile(file, fixed), say('Fixed.'));
  const { status, stderr } = await box.agent('Fix the bug, with realcheck');
  expect(status, stderr).toBe(0);
  expect(await box.runs(), box.model.requests[1].news).toMatchObject([{ state: 'verified', iteration: 1 }]);
  return box.model.requests[2].news;
}

test.each(HOSTS)('%s cannot end on a bug planted in minimist', async (host) => {
  const box = await hostBox(host, { '.gitignore': 'node_modules\n' }, { init: false });
  fs.cpSync(path.join(hostModules, 'minimist'), box.dir, { recursive: true });
  fs.symlinkSync(hostModules, box.path('node_modules'));
  const original = box.read('index.js');
  box.write({ 'index.js': original.replace('/^0x[0-9a-f]+$/i', '/^0x[0-9]+$/i') });
  box.commit('Plant a bug in hexadecimal numbers');
  await box.realcheck(['init', '--host', host]);

  const told = await claimThenFix(box, "npx --no tape 'test/*.js'", 'index.js', original);
  expect(told).toMatch(/not ok \d+/);
  expect(told).toContain('test/num.js');
  expect(told).toContain("'0xdeadbeef'");
  expect((await box.runs())[0].lastCheck.counts.passed).toBeGreaterThan(100);
});

test('Claude Code cannot end on a bug in a Python project with a venv and no package.json', async () => {
  const box = await hostBox('claude', {
    '.gitignore': '.venv\n',
    'pyproject.toml': '[project]\nname = "prices"\nversion = "1.0"\n',
    'prices.py': 'def total(price, count):\n    return price + count\n',
    'test_prices.py': `import unittest
from only_in_venv import UNIT_PRICE
from prices import total

class Totals(unittest.TestCase):
    def test_three_items(self):
        self.assertEqual(total(UNIT_PRICE, 3), 21)
`,
  });
  const venv = box.exec('python3', ['-m', 'venv', '--without-pip', '.venv']);
  expect(venv.status, venv.stderr).toBe(0);
  const packages = box.exec(box.path('.venv/bin/python'), ['-c', 'import site; print(site.getsitepackages()[0])']);
  box.write({ [path.join(packages.stdout.trim(), 'only_in_venv.py')]: 'UNIT_PRICE = 7\n' });

  const fixed = 'def total(price, count):\n    return price * count\n';
  const told = await claimThenFix(box, 'python -m unittest', 'prices.py', fixed);
  expect(told).toContain('test_three_items');
  expect(told).toContain('10 != 21');
  expect(box.exists('package.json')).toBe(false);
});
