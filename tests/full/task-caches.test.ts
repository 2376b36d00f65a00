import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { installed } from '../support/installed.ts';

const testOf = (name, expression) => `require('node:test')('${name}', () => {
  require('node:fs').appendFileSync(process.env.HOME + '/ran', '${name} ');
  require('node:assert').equal(${expression}, 1);
});
`;
const PACKAGES = {
  web: "require('../core/rate.js')",
  core: "Number(require('node:fs').readFileSync('../../limit.txt', 'utf8'))",
  cli: "require('./own.js')",
};

/** No package declares what it takes from outside its folder, so turbo's hash misses that. */
function monorepo(flags = '') {
  const names = Object.keys(PACKAGES);
  const links = names.flatMap((name) => [
    [`libs/${name}`, { name: `@shop/${name}` }],
    [`node_modules/@shop/${name}`, { resolved: `libs/${name}`, link: true }],
  ]);
  const files = Object.entries(PACKAGES).flatMap(([name, expression]) => [
    [`libs/${name}/package.json`, { name: `@shop/${name}`, scripts: { test: 'node --test' } }],
    [`libs/${name}/main.test.js`, testOf(name, expression)],
  ]);
  const box = installed({
    ...Object.fromEntries(files),
    '.gitignore': 'node_modules\n.turbo\n',
    'package.json': { name: 'shop', packageManager: 'npm@10.8.2', workspaces: ['libs/*'] },
    'package-lock.json': {
      lockfileVersion: 3,
      packages: { '': { workspaces: ['libs/*'] }, ...Object.fromEntries(links) },
    },
    'turbo.json': { tasks: { test: {} } },
    'libs/core/rate.js': 'module.exports = 1;\n',
    'libs/cli/own.js': 'module.exports = 1;\n',
    'limit.txt': '1',
  });
  fs.symlinkSync(path.join(import.meta.dirname, 'node_modules'), box.path('node_modules'));
  box.arm(`TURBO_TELEMETRY_DISABLED=1 TURBO_NO_UPDATE_NOTIFIER=1 turbo run test ${flags}`);
  box.write({ '../ran': '' });
  return box;
}

test.each([
  ['another package', '', { 'libs/core/rate.js': 'module.exports = 2;\n' }],
  [
    'another package, with task logs off',
    '--output-logs=errors-only',
    { 'libs/core/rate.js': 'module.exports = 2;\n' },
  ],
  ['a data file outside every package', '', { 'limit.txt': '2' }],
])("turbo's replay does not hide a break in %s", (_, flags, change) => {
  const box = monorepo(flags);
  box.write(change);
  expect(box.stop().reason).toContain('main.test.js');
});

test('a task that the change does not reach stays replayed, and its tests are not taken for lost', () => {
  const box = monorepo();
  box.write({ 'libs/cli/own.js': 'module.exports = 2 - 1;\n' });
  box.stop();
  expect(box.state().state).toBe('verified');
  expect(box.read('../ran')).not.toContain('web');
});
