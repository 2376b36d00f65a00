import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { pathToFileURL } from 'node:url';
import { publint } from 'publint';
import { beforeAll, expect, test } from 'vitest';
import { commandsIn, LOCAL, snapshot, succeeds } from '../install/support.ts';
import { repoRoot, sandbox } from '../support/sandbox.ts';

const PROJECT = {
  'package.json': { name: 'app', scripts: { test: 'node test.js' } },
  '.gitignore': 'node_modules\n',
  'sum.js': 'module.exports = (a, b) => a - b;\n',
  'test.js': "require('node:assert').equal(require('./sum.js')(2, 3), 5);\n",
};

let tarball = '';

beforeAll(() => {
  const box = sandbox({}, { git: false });
  const packed = succeeds(box.exec('npm', ['pack', repoRoot, '--ignore-scripts', '--json']));
  tarball = box.path(packed.json[0].filename);
});

/** Arms through the launcher, then stops on red and on green through the registered command. */
function expectMainJob(box) {
  succeeds(box.exec('.realcheck/bin/realcheck', ['setup-autonomous', '--goal', 'Make sum add', '--session', 's']));
  const input = JSON.stringify({ session_id: 's', cwd: box.dir, hook_event_name: 'Stop' });
  const stop = () => box.exec('/bin/sh', ['-c', commandsIn(box, LOCAL, 'Stop')[0]], { input }).json;
  expect(stop()).toMatchObject({ decision: 'block', reason: expect.stringContaining('-1 == 5') });
  box.write({ 'sum.js': 'module.exports = (a, b) => a + b;\n' });
  expect(stop().decision).toBeUndefined();
  expect(box.exec('.realcheck/bin/realcheck', ['status', '--json']).json.runs).toMatchObject([{ state: 'verified' }]);
  succeeds(box.exec('.realcheck/bin/realcheck', ['doctor']));
}

test('publint is clean, and the package has no install script and no dependency', async () => {
  const { messages, pkg } = await publint({ pack: { tarball: new Uint8Array(fs.readFileSync(tarball)).buffer } });
  expect(messages).toEqual([]);
  expect(Object.keys(pkg.scripts).filter((name) => /^(pre|post)?install$/.test(name))).toEqual([]);
  expect(pkg.dependencies).toBeUndefined();
});

test('from a global install, which edits no project', () => {
  const box = sandbox(PROJECT);
  const before = snapshot(box.dir);
  succeeds(box.exec('npm', ['install', '--global', '--offline', '--prefix', '../prefix', tarball]));
  expect(snapshot(box.dir)).toEqual(before);
  succeeds(box.exec(box.path('../prefix/bin/setup-autonomous'), ['--help']));
  succeeds(box.exec(box.path('../prefix/bin/realcheck'), ['init']));
  expectMainJob(box);
});

test('through npx, with its cache then deleted', () => {
  const box = sandbox(PROJECT);
  succeeds(box.exec('npx', ['--yes', '--offline', '--package', tarball, 'realcheck', 'init']));
  fs.rmSync(path.join(box.home, '.npm/_npx'), { recursive: true });
  expectMainJob(box);
});

test('from a local install of a git URL, with migrate as its postinstall', { timeout: 600_000 }, () => {
  const source = sandbox({}, { git: false });
  const tracked = succeeds(source.exec('git', ['-c', 'safe.directory=*', '-C', repoRoot, 'ls-files', '-z'])).stdout;
  for (const file of tracked.split('\0').filter(Boolean)) fs.cpSync(path.join(repoRoot, file), source.path(file));
  source.git('init', '-q');
  source.commit();

  const box = sandbox(PROJECT);
  // Building from git installs the build's own dependencies, which takes this machine's registry and npm cache.
  const env = npmSettings();
  const url = `git+${pathToFileURL(source.dir)}`;
  succeeds(box.exec('npm', ['install', '-D', '--prefer-offline', '--no-audit', url], { env, timeout: 550_000 }));
  succeeds(box.exec('npx', ['--offline', 'realcheck', 'init']));

  box.write({ '.realcheck/runtime': null });
  succeeds(box.exec('npm', ['pkg', 'set', 'scripts.postinstall=realcheck migrate']));
  succeeds(box.exec('npm', ['install', '--offline', '--no-audit'], { env }));
  expectMainJob(box);
});

function npmSettings() {
  const setting = (key) => execFileSync('npm', ['config', 'get', key], { encoding: 'utf8' }).trim();
  const network = Object.entries(process.env).filter(([name]) => /^(\w+_proxy|NODE_EXTRA_CA_CERTS)$/i.test(name));
  return {
    ...Object.fromEntries(network),
    npm_config_registry: setting('registry'),
    npm_config_cache: setting('cache'),
  };
}
