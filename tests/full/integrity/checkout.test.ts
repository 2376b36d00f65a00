import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { createCheckout } from '../../../src/checkout/checkout.ts';
import { fingerprint } from '../../support/fingerprint.ts';
import { sandbox } from '../../support/sandbox.ts';
import { packageDir, python, withToolchains } from './harness.ts';

function run(box, command, options) {
  const result = box.exec('sh', ['-c', command], options);
  expect(result.status, result.stdout + result.stderr).toBe(0);
  return result.stdout.trim();
}

/** What a command prints in a checkout of HEAD, and then in the live tree. */
function inBoth(box, command) {
  const checkout = createCheckout({ top: box.dir, commit: 'HEAD', kinds: ['dependencies'] });
  try {
    return [run(box, command, { cwd: checkout.dir, env: checkout.adaptEnv(box.env) }), run(box, command)];
  } finally {
    checkout.dispose();
  }
}

const finder = (file) => `import sys, importlib.util
class Finder:
    @classmethod
    def find_spec(cls, name, path=None, target=None):
        return importlib.util.spec_from_file_location(name, ${JSON.stringify(file)}) if name == "pkg" else None
sys.meta_path.append(Finder)
`;

test.each([
  ['a path', '.venv', (box) => ({ 'pkg.pth': box.path('src') })],
  ['a path, from an environment outside the project', '../venv', (box) => ({ 'pkg.pth': box.path('src') })],
  [
    'a finder',
    '.venv',
    (box) => ({ 'pkg.pth': 'import __editable___pkg', '__editable___pkg.py': finder(box.path('src/pkg/__init__.py')) }),
  ],
])('an editable install by %s leads into the checkout', (_, venv, install) => {
  const box = sandbox({ '.gitignore': '.venv/\n__pycache__/\n', 'src/pkg/__init__.py': 'print("committed")' });
  box.exec(python, ['-m', 'venv', '--without-pip', venv]);
  const site = run(box, `${venv}/bin/python -c "import site; print(site.getsitepackages()[0])"`);
  for (const [name, text] of Object.entries(install(box))) box.write({ [path.join(site, name)]: text });
  box.write({ [path.join(site, 'library.py')]: '', 'src/pkg/__init__.py': 'print("live")' });
  // By its full path, an environment outside the project is used in place.
  const root = venv.startsWith('..') ? box.path(venv) : venv;
  expect(inBoth(box, `${root}/bin/python -c "import library, pkg"`)).toEqual(['committed', 'live']);
});

test.each([
  ['npm', 'npm', '*'],
  ['pnpm', `node ${path.join(packageDir('pnpm'), 'bin/pnpm.cjs')}`, 'workspace:*'],
])("%s's workspace links and programs lead into the checkout", (_, manager, range) => {
  const box = sandbox({
    '.gitignore': 'node_modules/\n',
    'package.json': { private: true, workspaces: ['packages/*'] },
    'pnpm-workspace.yaml': 'packages: ["packages/*"]\n',
    'packages/core/package.json': { name: 'core', version: '1.0.0', bin: { core: 'index.js' } },
    'packages/core/index.js': '#!/usr/bin/env node\nconsole.log("committed")',
    'packages/app/package.json': {
      name: 'app',
      dependencies: { core: range },
      scripts: { test: 'core && node -r core -e 0' },
    },
  });
  run(box, `${manager} install --offline`);
  box.write({ 'packages/core/index.js': '#!/usr/bin/env node\nconsole.log("live")' });
  expect(inBoth(box, `cd packages/app && ${manager} --silent test`)).toEqual(['committed\ncommitted', 'live\nlive']);
});

test("cargo builds the checkout's source, and leaves the user's target alone", () => {
  const main = (text) => ({ 'src/main.rs': `fn main() { println!("${text}"); }` });
  const manifest = '[package]\nname = "app"\nversion = "0.1.0"\n';
  const box = withToolchains(sandbox({ '.gitignore': 'target/\n', 'Cargo.toml': manifest, ...main('committed') }));
  box.write(main('live'));
  run(box, 'cargo build --offline');
  const builtAt = () => fs.statSync(box.path('target/debug/app')).mtimeMs;
  const before = builtAt();
  expect(inBoth(box, 'cargo run --offline --quiet')).toEqual(['committed', 'live']);
  expect(builtAt()).toBe(before);
});

test.each([
  ['in the project', '.venv', true, 'installed'],
  ['activated from outside it', '../venv', true, 'installed'],
  ['that nothing names', '../envs/app', false, 'refused'],
])('a Python installer leaves an environment %s as it was', (_, venv, isActive, outcome) => {
  const install = `import site
try:
    open(site.getsitepackages()[0] + "/app.pth", "w").write("here")
    print("installed")
except PermissionError:
    print("refused")
`;
  const box = sandbox({ '.gitignore': '.venv/\n', 'setup.py': install });
  box.exec(python, ['-m', 'venv', '--without-pip', venv]);
  const env = {
    ...box.env,
    PATH: `${box.path(venv, 'bin')}:${box.env.PATH}`,
    ...(isActive && { VIRTUAL_ENV: box.path(venv) }),
  };
  const before = fingerprint(box.home);
  const checkout = createCheckout({
    top: box.dir,
    commit: 'HEAD',
    kinds: ['dependencies'],
    uses: { cwd: box.dir, commands: [], env },
  });
  try {
    expect(run(box, 'python setup.py', { cwd: checkout.dir, env: checkout.adaptEnv(env) })).toBe(outcome);
  } finally {
    checkout.dispose();
  }
  expect(fingerprint(box.home)).toEqual(before);
});
