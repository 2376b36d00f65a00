import fs from 'node:fs';
import path from 'node:path';
import fc from 'fast-check';
import { afterEach, describe, expect, test } from 'vitest';
import { createCheckout } from '../../src/checkout/checkout.ts';
import { classifyIgnored } from '../../src/checkout/ignored-files.ts';
import { retarget } from '../../src/checkout/mirror.ts';
import { fingerprint } from '../support/fingerprint.ts';
import { sandbox } from '../support/sandbox.ts';

const open = [];
afterEach(() => {
  for (const checkout of open.splice(0)) checkout.dispose();
});

/** Runs a command as a check would run in a copy, where it must succeed. */
function runInCopy(box, command, env = {}) {
  const kinds = ['settings', 'dependencies', 'data', 'build'];
  const uses = { cwd: box.dir, commands: [command], env };
  const checkout = createCheckout({ top: box.dir, commit: 'HEAD', kinds, uses });
  open.push(checkout);
  const options = { cwd: checkout.dir, env: checkout.adaptEnv({ ...box.env, ...env }) };
  const result = box.exec('sh', ['-ec', checkout.retarget(command)], options);
  expect(result.status, result.stderr).toBe(0);
  return result.stdout;
}

const overwrite = (file) => `grep -q live ${file}; echo changed > ${file}`;

describe('a check in a copy leaves the live files alone when it writes', () => {
  test.each([
    ['to a package', { 'node_modules/a/x.js': 'live' }, {}, overwrite('node_modules/a/x.js')],
    [
      "through pnpm's links",
      { 'node_modules/.pnpm/a@1/node_modules/a/x.js': 'live' },
      { 'node_modules/a': '.pnpm/a@1/node_modules/a' },
      overwrite('node_modules/a/x.js'),
    ],
    [
      'to a package in a shared store, or to its dependency',
      { '../store/a/node_modules/a/x.js': 'live', '../store/b/node_modules/b/x.js': 'live' },
      { 'node_modules/a': '../../store/a/node_modules/a', '../store/a/node_modules/b': '../../b/node_modules/b' },
      `cd -P node_modules/a; ${overwrite('x.js')}; ${overwrite('../b/x.js')}`,
    ],
    [
      'to a node_modules that is a link',
      { '../store/node_modules/a/x.js': 'live' },
      { node_modules: '../store/node_modules' },
      overwrite('node_modules/a/x.js'),
    ],
    [
      'to a node_modules further up',
      { '../node_modules/a/index.js': 'live' },
      {},
      overwrite(`"$(node -p 'require.resolve("a")')"`),
    ],
    ['to a folder that the command names', { '../engine/out': 'live' }, {}, overwrite('../engine/out')],
    [
      'to a folder that a neighbour names',
      { 'ci/run.sh': 'sh ../engine/make.sh', '../engine/make.sh': overwrite('../parts/out'), '../parts/out': 'live' },
      {},
      'sh ci/run.sh',
    ],
    ['through a committed link', { '../assets/out': 'live' }, { assets: '../assets' }, overwrite('assets/out')],
    ['through a link to an ignored file', { '../main.env': 'live' }, { '.env': '../main.env' }, overwrite('.env')],
  ])('%s', (_, files, links, command) => {
    const box = sandbox({ '.gitignore': 'node_modules\n.env\n', ...files });
    for (const [at, text] of Object.entries(links)) {
      fs.mkdirSync(path.dirname(box.path(at)), { recursive: true });
      fs.symlinkSync(text, box.path(at));
    }
    box.commit();
    const before = fingerprint(box.home);
    runInCopy(box, command);
    expect(fingerprint(box.home)).toEqual(before);
  });

  test.each([
    ['a variable', () => ({}), overwrite('"${STORE#sqlite:///}"')],
    ['.env', (top) => ({ '.env': `FILE=${top}/var/state\n` }), `. ./.env; ${overwrite('$FILE')}`],
    ['a committed script', (top) => ({ 'ci.bash': `cd ${top}; ${overwrite('var/state')}` }), 'sh -e ci.bash'],
    [
      "a package's program",
      (top) => ({ 'node_modules/.bin/tool': `#!/bin/sh -e\n${overwrite(`${top}/var/state`)}` }),
      'node_modules/.bin/tool',
    ],
  ])('to a full path in %s', (_, filesFor, command) => {
    const box = sandbox({ '.gitignore': 'node_modules\n.env\nvar\n', 'var/state': 'live' });
    box.write(filesFor(box.dir));
    box.commit();
    const before = fingerprint(box.home);
    runInCopy(box, command, { STORE: `sqlite:///${box.path('var/state')}` });
    expect(fingerprint(box.home)).toEqual(before);
  });

  test.each(['.venv', '../envs/app'])('to the environment %s, from one of its scripts', (venv) => {
    const box = sandbox({ '.gitignore': '.venv\n', 'pyproject.toml': '' });
    const root = box.path(venv);
    box.write({
      [`${root}/pyvenv.cfg`]: '',
      [`${root}/bin/installer`]: `#!/bin/sh\necho here > ${root}/installed.pth\n`,
    });
    const before = fingerprint(box.home);
    runInCopy(box, 'installer', { VIRTUAL_ENV: root, PATH: `${root}/bin:${box.env.PATH}` });
    expect(fingerprint(box.home)).toEqual(before);
  });
});

test('a neighbour that nothing names is not copied, though an import has its name', () => {
  const box = sandbox({ 'src/a/x.js': "require('../utils')", 'src/utils.js': '', '../utils/big': '' });
  expect(runInCopy(box, 'ls ..')).toBe('project\n');
});

test.each([
  ['.env.test', 'settings'],
  ['app/local_settings.py', 'settings'],
  ['web/node_modules/a/index.js', 'dependencies'],
  ['src/generated/client.ts', 'data'],
  ['dist/bundle.js', 'build'],
  ['compiled/price.js', 'build'],
  ['src/price.js', 'build'],
])('the ignored %s is %s', (file, kind) => {
  const rules = '.env*\nlocal_*\nnode_modules\ngenerated\ndist\ncompiled\n*.js\n';
  const box = sandbox({ '.gitignore': rules, 'src/price.ts': '', [file]: '' });
  expect(classifyIgnored(box.dir).map((entry) => entry.kind)).toEqual([kind]);
});

describe('retargeting', () => {
  const mirror = { base: '/tmp/copy', roots: new Map([['/srv/my app', '/srv/my app']]) };

  test.each([
    ['--require "/srv/my app/hook.js"', '--require "/tmp/copy/srv/my app/hook.js"'],
    ['/usr/lib:/srv/my app', '/usr/lib:/tmp/copy/srv/my app'],
    ['--import=file:///srv/my%20app/a.mjs', '--import=file:///tmp/copy/srv/my%20app/a.mjs'],
    ['-O2 -I/srv/my app/include', '-O2 -I/tmp/copy/srv/my app/include'],
    ['/srv/my app2 /backup/srv/my app', '/srv/my app2 /backup/srv/my app'],
  ])('turns %s into %s', (text, expected) => {
    expect(retarget(mirror, text)).toBe(expected);
  });

  test('only ever inserts the base, and only once', () => {
    const piece = fc.oneof(fc.constantFrom('/srv/my app', '/srv/my%20app', ':', 'file://', ' -I', '/'), fc.string());
    fc.assert(
      fc.property(fc.array(piece), (pieces) => {
        const once = retarget(mirror, pieces.join(''));
        expect(once.replaceAll(mirror.base, '')).toBe(pieces.join(''));
        expect(retarget(mirror, once)).toBe(once);
      }),
    );
  });
});
