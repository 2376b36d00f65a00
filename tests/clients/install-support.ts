import fs from 'node:fs';
import path from 'node:path';
import { expect } from 'vitest';
import { packedRoot } from './support/host-box.ts';
import { say, shell } from './support/turns.ts';

export const BUGGY = {
  'sum.js': 'module.exports = (a, b) => a - b;\n',
  'test.js': "require('node:assert').equal(require('./sum.js')(2, 3), 5);\n",
  'package.json': { scripts: { test: 'node test.js' } },
};

/** The skill's own arming line, with the command from the row of its table that starts with `place`. */
export function skillCommand(place) {
  const text = fs.readFileSync(path.join(packedRoot, 'skills/autonomous/SKILL.md'), 'utf8');
  const launcher = text.split(`- **${place}`)[1].split('`')[1];
  return text
    .split('\n')
    .find((line) => line.startsWith('.realcheck/bin/realcheck setup-autonomous'))
    .replace('.realcheck/bin/realcheck', () => launcher)
    .replace('GOAL', 'Make sum add')
    .replace('CHECK', 'npm test');
}

/** Claims to be done, and fixes the bug only if the reply shows the failing assertion. */
export function fixAfterBlock(root = '.') {
  const fix = shell(`sed -i.bak 's/a - b/a + b/' ${root}/sum.js && rm ${root}/sum.js.bak`);
  return [say('All done.'), ({ news }) => (news.includes('-1 == 5') ? fix : say('I saw no failure.')), say('Fixed.')];
}

export async function expectVerified(box) {
  const story = box.model.requests.map(({ news }) => news.slice(-1500)).join('\n---\n');
  expect(await box.runs(), story).toMatchObject([{ state: 'verified', iteration: 1, goal: 'Make sum add' }]);
}
