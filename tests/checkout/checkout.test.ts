import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { afterEach, expect, test } from 'vitest';
import { createCheckout } from '../../src/checkout/checkout.ts';
import { sandbox } from '../support/sandbox.ts';

const open = [];
afterEach(() => {
  for (const checkout of open.splice(0)) checkout.dispose();
});

function checkOut(box, options = {}) {
  const checkout = createCheckout({ top: box.dir, commit: 'HEAD', kinds: ['dependencies'], ...options });
  open.push(checkout);
  const at = (file) => path.join(checkout.dir, file);
  const run = (program, ...args) => box.exec(program, args, { cwd: checkout.dir }).stdout.trim();
  return { ...checkout, at, run, read: (file) => fs.readFileSync(at(file), 'utf8') };
}

const listing = (dir) =>
  fs.readdirSync(dir, { recursive: true }).map((file) => `${file} ${fs.lstatSync(path.join(dir, file)).ctimeMs}`);

test('holds the commit with its modes and a working git, and leaves no trace in the repository', () => {
  const box = sandbox({ 'a.txt': 'old', 'sub/run é.sh': '#!/bin/sh\n' });
  box.git('tag', '-a', 'v1', '-m', 'One');
  box.git('config', 'core.splitIndex', 'true');
  box.write({ 'a.txt': 'new', 'untracked.txt': '' });
  const before = listing(box.dir);
  const checkout = checkOut(box);
  expect(checkout.read('a.txt')).toBe('old');
  expect(fs.statSync(checkout.at('sub/run é.sh')).mode & 0o100).toBeTruthy();
  expect(checkout.locate(box.path('sub'))).toBe(checkout.at('sub'));
  expect(checkout.run('git', 'describe', '--dirty')).toBe('v1');
  checkout.run('git', 'commit', '--allow-empty', '-m', 'Made by a test');
  checkout.dispose();
  expect(fs.existsSync(checkout.dir)).toBe(false);
  expect(listing(box.dir)).toEqual(before);
});

test('takes an overlay before the first commit', () => {
  const box = sandbox({ 'run.sh': '#!/bin/sh\necho live' }, { git: false });
  box.git('init', '-q');
  const overlay = new Map([
    ['run.sh', 'live'],
    ['gone', 'live'],
    ['deep/b.txt', Buffer.from('b')],
  ]);
  const checkout = checkOut(box, { commit: null, overlay });
  expect(checkout.run('./run.sh')).toBe('live');
  expect(checkout.read('deep/b.txt')).toBe('b');
});

test('never writes through a link, and turns links towards the checkout', () => {
  const box = sandbox({ 'real/a.txt': 'a', '../outside/b.txt': 'b' });
  fs.symlinkSync(box.path('real'), box.path('absolute'));
  for (const name of ['out', 'sibling']) fs.symlinkSync('../outside', box.path(name));
  box.commit();
  const checkout = checkOut(box, { overlay: new Map([['out/b.txt', Buffer.from('changed')]]) });
  expect(fs.realpathSync(checkout.at('absolute'))).toBe(checkout.at('real'));
  expect(checkout.read('out/b.txt')).toBe('changed');
  expect(checkout.read('sibling/b.txt')).toBe('b');
});

test('holds a submodule at its recorded commit', () => {
  const box = sandbox();
  box.git('-c', 'protocol.file.allow=always', 'submodule', 'add', sandbox({ 'lib.txt': 'recorded' }).dir, 'lib');
  box.commit();
  box.write({ 'lib/lib.txt': 'dirty' });
  expect(checkOut(box).read('lib/lib.txt')).toBe('recorded');
  expect(checkOut(box, { overlay: new Map([['lib', 'live']]) }).read('lib/lib.txt')).toBe('dirty');
});

test('borrows node_modules at any depth, and no route leads to a live workspace package', () => {
  const box = sandbox({
    '.gitignore': 'node_modules/\n',
    'packages/core/index.js': 'module.exports = "committed"',
    'packages/core/cli.js': '#!/usr/bin/env node\nconsole.log(require("./index.js"))',
    'packages/app/index.js': 'console.log(require("@x/core"), require("plugin"), require("nested"))',
    'packages/app/node_modules/nested/index.js': 'module.exports = "nested"',
    'node_modules/plugin/package.json': { peerDependencies: { '@x/core': '*' } },
    'node_modules/plugin/index.js': 'module.exports = require("@x/core")',
    'node_modules/.cache/stale': '',
  });
  for (const folder of ['@x', '.bin']) fs.mkdirSync(box.path('node_modules', folder));
  fs.symlinkSync('../../packages/core', box.path('node_modules/@x/core'));
  fs.symlinkSync('../@x/core/cli.js', box.path('node_modules/.bin/core'));
  box.write({ 'packages/core/index.js': 'module.exports = "live"' });
  const checkout = checkOut(box);
  expect(checkout.run('node', 'packages/app')).toBe('committed committed nested');
  expect(checkout.run('node_modules/.bin/core')).toBe('committed');
  expect(fs.existsSync(checkout.at('node_modules/.cache'))).toBe(false);
  expect(fs.existsSync(checkOut(box, { kinds: [] }).at('node_modules'))).toBe(false);
  checkout.dispose();
  expect(box.exists('packages/app/node_modules/nested/index.js')).toBe(true);
});

test('borrows from an untracked package, a self-ignoring environment and a folder beside the repository', () => {
  const box = sandbox({
    '.gitignore': 'node_modules/\n',
    'uses.txt': '../library',
    '../library/a.txt': 'beside',
    '../node_modules/up/index.js': '',
  });
  box.write({ 'new/index.js': '', 'new/node_modules/dep/index.js': '', 'env/.gitignore': '*', 'env/pyvenv.cfg': '' });
  const checkout = checkOut(box, { overlay: new Map([['new/index.js', 'live']]) });
  expect(checkout.run('node', '-p', 'require("up"), require("./new/node_modules/dep"), "found"')).toBe('found');
  expect(fs.realpathSync(checkout.at('env'))).toBe(checkout.at('env'));
  expect(checkout.read('../library/a.txt')).toBe('beside');
});

test('copies ignored build output only when asked', () => {
  const box = sandbox({ '.gitignore': 'dist\n', 'dist/out.js': 'built' });
  expect(fs.existsSync(checkOut(box).at('dist'))).toBe(false);
  expect(checkOut(box, { kinds: ['build'] }).read('dist/out.js')).toBe('built');
});

test('removes what a killed process left, and spares a live one', () => {
  const box = sandbox();
  const deadPid = box.exec('sh', ['-c', 'echo $$']).stdout.trim();
  const live = checkOut(box);
  const abandoned = fs.mkdtempSync(path.join(os.tmpdir(), `realcheck-checkout-${deadPid}-`));
  checkOut(box);
  expect(fs.existsSync(abandoned)).toBe(false);
  expect(fs.existsSync(live.dir)).toBe(true);
});

test('large dependencies pass to the next checkout, without what the last check did to them', () => {
  const packages = Object.fromEntries(Array.from({ length: 1000 }, (_, n) => [`node_modules/big/${n}.js`, `// ${n}`]));
  const box = sandbox({
    '.gitignore': 'node_modules\n',
    ...packages,
    'node_modules/small/a.js': 'a',
    'keep/a.js': 'mine',
  });
  box.write({ 'node_modules/.bin/tool': `exec ${box.path('node_modules/big/0.js')}\n` });
  const first = checkOut(box);
  const { ino } = fs.statSync(first.at('node_modules/big/0.js'));
  fs.writeFileSync(first.at('node_modules/big/1.js'), '// X');
  fs.rmSync(first.at('node_modules/big/2.js'));
  fs.writeFileSync(first.at('node_modules/big/added.js'), '');
  fs.rmSync(first.at('node_modules/small'), { recursive: true });
  fs.symlinkSync(box.path('keep'), first.at('node_modules/small'));
  first.dispose();
  box.write({ 'node_modules/big/3.js': '// Y' });

  const second = checkOut(box);
  expect(fs.statSync(second.at('node_modules/big/0.js')).ino).toBe(ino);
  expect(second.read('node_modules/big/1.js')).toBe('// 1');
  expect(second.read('node_modules/big/2.js')).toBe('// 2');
  expect(second.read('node_modules/big/3.js')).toBe('// Y');
  expect(fs.existsSync(second.at('node_modules/big/added.js'))).toBe(false);
  expect(second.read('node_modules/small/a.js')).toBe('a');
  expect(second.read('node_modules/.bin/tool')).toContain(second.dir);
  expect(box.read('keep/a.js')).toBe('mine');
});
