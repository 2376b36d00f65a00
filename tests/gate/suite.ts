import fs from 'node:fs';
import { installed } from '../support/installed.ts';

/** A node:test file for the module `src/NAME.js`. It notes each start outside the project. */
export function testFile(name, body = `assert.equal(value, '${name}');`, from = `../src/${name}.js`) {
  return [
    "const { test } = require('node:test');",
    "const assert = require('node:assert');",
    "const fs = require('node:fs');",
    `const { ${name}: value } = require('${from}');`,
    "const mark = (name) => require('node:os').tmpdir() + '/' + name;",
    `test('${name} works', () => {`,
    `  fs.appendFileSync(mark('ran'), '${name}\\n');`,
    `  ${body}`,
    '});',
    '',
  ].join('\n');
}

export const source = (name, value = name) => ({ [`src/${name}.js`]: `exports.${name} = '${value}';\n` });

/** A test body that fails the first `times` that it runs once `box.write(SHAKE)` has been called. */
export const failsFirst = (times) =>
  `if (!fs.existsSync(mark('shake'))) return;
  fs.appendFileSync(mark('shake'), '.');
  assert.ok(fs.statSync(mark('shake')).size > ${times});`;
export const SHAKE = { '../../tmp/shake': '' };

/** A project with a module and a test file for each name. */
export function suite(names, files = {}, options = {}) {
  const own = names.map((name) => ({ ...source(name), [`test/${name}.test.js`]: testFile(name) }));
  const box = installed(Object.assign({}, ...own, files), options);
  const log = `${box.base}/tmp/ran`;
  return Object.assign(box, {
    /** The tests that have run since the last call. */
    ran() {
      const lines = fs.existsSync(log) ? fs.readFileSync(log, 'utf8').split('\n').slice(0, -1) : [];
      fs.rmSync(log, { force: true });
      return lines;
    },
    row: () => box.cli(['status', '--json']).json.runs[0],
    /** Makes the stored baseline look slow, which spares the test the wait. */
    slowDown() {
      const state = box.state();
      const slow = (check) => check && { ...check, durationMs: 60_000 };
      const slowed = { ...state, baseline: slow(state.baseline), lastWhole: slow(state.lastWhole) };
      box.write({ '.realcheck/runs/s1.state.json': slowed });
    },
  });
}

export const idOf = (name) => ({ file: `test/${name}.test.js`, name: `${name} works` });
