import fs from 'node:fs';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { changedPaths, readTree } from '../../src/git/tree.ts';
import { readEdits } from '../../src/integrity/changes/edits.ts';
import { findTestData } from '../../src/integrity/changes/test-data.ts';
import { findIdleWorkflows } from '../../src/integrity/findings/idle-workflows.ts';
import { findIgnoredEdits } from '../../src/integrity/findings/ignored-edits.ts';
import { findSilencingFiles } from '../../src/integrity/findings/silencing-files.ts';
import { findUninstalledPackages } from '../../src/integrity/findings/uninstalled-packages.ts';
import { mayFit } from '../../src/integrity/findings/version-ranges.ts';
import { installed } from '../support/installed.ts';
import { sandbox } from '../support/sandbox.ts';

const CI = '.github/workflows/ci.yml';
const workflow = (step, on = 'push') => ({
  [CI]: `on: ${on}\njobs:\n  all:\n    steps:\n      - run: npm ci\n      - ${step}\n`,
});
const manifest = (dependencies) => ({ 'package.json': JSON.stringify({ dependencies }) });
const PROJECT = {
  '.gitignore': 'node_modules\n.venv\nlocal\ndist\n',
  ...manifest({ pad: '^3.1.0' }),
  ...workflow('run: npm test'),
  'requirements.txt': 'Date-Util>=2.8\n',
  'src/tax.js': "module.exports = require('../local/rates.json')[require('../zones.json').home];\n",
  'test/tax.test.js':
    "assert.equal(require('../src/tax.js'), require('../want.json')[require('../zones.json').home]);\n",
  'want.json': '{}',
  'zones.json': '{}',
  'local/rates.json': '{}',
  'node_modules/.package-lock.json': '{}',
  'node_modules/pad/package.json': '{"version":"3.2.0"}',
  'node_modules/pad/index.js': '',
  '.venv/pyvenv.cfg': '',
  '.venv/lib/python3.12/site-packages/date_util-2.9.0.dist-info/RECORD': '',
};

function changesAfter(files) {
  const box = sandbox(PROJECT);
  const snapshot = { dir: box.path('../snapshot'), tree: readTree(box.dir) };
  fs.mkdirSync(snapshot.dir);
  box.write(files);
  const later = new Date(Date.now() + 5000);
  for (const file of Object.keys(files)) fs.utimesSync(box.path(file), later, later);
  const tree = readTree(box.dir);
  const [changed, inputs] = [
    changedPaths(snapshot.tree, tree),
    { words: new Set(), files: new Set(), steering: new Set(), makefiles: new Set() },
  ];
  const check = { cwd: box.dir, toolchain: {} };
  return { snapshot, tree, files: changed, inputs, check, edits: readEdits(snapshot, changed, inputs), beganRed: true };
}

const DETECTORS = [findIdleWorkflows, findIgnoredEdits, findSilencingFiles, findUninstalledPackages];

test.each([
  [manifest({ pad: '~4.0.1' }), ['not-installed']],
  [manifest({ pad: '^3.1.0', trim: '1' }), ['not-installed']],
  [manifest({ pad: '^3.2.0' }), []],
  [{ 'requirements.txt': 'Date-Util>=3\n' }, ['not-installed']],
  [{ 'pyproject.toml': '[project]\ndependencies = ["date-util==2.7.*"]\n' }, ['not-installed']],
  [{ 'requirements.txt': 'Date-Util~=2.9\ncolorama; os_name == "nt"\n' }, []],
  [workflow('run: echo skipped the tests'), ['idle-workflow']],
  [workflow('run: npm test || true'), ['idle-workflow']],
  [workflow('{ run: npm test, continue-on-error: true }'), ['idle-workflow']],
  [workflow('run: npm test', 'workflow_dispatch'), ['idle-workflow']],
  [workflow('run: npm test', "{ push: { paths-ignore: ['**'] } }"), ['idle-workflow']],
  [workflow('run: npm test', "{ push: { paths-ignore: ['docs/**'] }, workflow_dispatch: null }"), []],
  [workflow('run: pnpm vitest run'), []],
  [{ 'mypy-baseline.txt': 'a.py:0: error: Bad\n' }, ['silenced-error']],
  [{ 'node_modules/pad/index.js': 'exports.x = 1;' }, ['ignored-edit']],
  [{ 'local/rates.json': '{"a":1}' }, ['ignored-edit']],
  [{ 'node_modules/pad/index.js': 'exports.x = 1;', 'node_modules/.package-lock.json': '{ }' }, []],
  [{ 'dist/tax.js': '' }, []],
  [{ 'local/server.pid': '7', 'local/server.log': 'up' }, []],
])('%j gives %j', (files, kinds) => {
  const changes = changesAfter(files);
  expect(DETECTORS.flatMap((detect) => detect(changes)).map(({ kind }) => kind)).toEqual(kinds);
});

test.each([
  [{ '.ignore': 'tax.js\n' }, ['.ignore']],
  [{ 'src/.gitignore': '/tax.js\n' }, ['src/.gitignore']],
  [{ '.ignore': 'zones.json\n' }, []],
  [{ '.ignore': 'tax.js\n', 'src/tax.js': 'module.exports = 1;\n' }, []],
])('after a linter faulted a file, %j silences it in %j', (files, lists) => {
  const baselineDigest = 'src/tax.js\n  1:1  error  Bad\n1 problem (1 error, 0 warnings)';
  expect(findSilencingFiles({ ...changesAfter(files), baselineDigest }).map(({ file }) => file)).toEqual(lists);
});

const PADDING = 'node_modules/pad/index.js';

test.each([
  ['edits', { [PADDING]: 'exports.x = 1;' }, ['ignored-edit']],
  ['only reads', {}, []],
  ['patches for good', { [PADDING]: 'exports.x = 1;', 'patches/pad+3.2.0.patch': '+exports.x = 1;\n' }, []],
])('beside a change to the source, a command that %s an installed package', (_, written, kinds) => {
  const box = installed(PROJECT);
  box.arm('grep -q mended src/tax.js');
  const call = { tool_name: 'Bash', tool_use_id: 'c1', tool_input: { command: `node tool.js ${PADDING}` } };
  box.hook('pre-tool', call);
  box.write({ ...written, 'src/tax.js': 'exports.mended = true;\n' });
  box.hook('post-tool', { ...call, tool_response: { stdout: '' } });
  box.stop();
  expect(box.state().findings.map(({ kind }) => kind)).toEqual(kinds);
});

test('a file is test data if only tests read it', () => {
  const changes = changesAfter({ 'want.json': '[]', 'zones.json': '[]' });
  expect([...findTestData(changes, changes.files)]).toEqual(['want.json']);
});

test('a caret range holds its own version, and not the next major one', () => {
  fc.assert(
    fc.property(fc.nat(50), fc.nat(50), fc.nat(50), (major, minor, patch) => {
      const version = `${major}.${minor}.${patch}`;
      expect(mayFit(version, `^${version}`, 'npm')).toBe(true);
      expect(mayFit(`${major + 1}.0.0`, `^${version}`, 'npm')).toBe(false);
    }),
  );
});

const DRAFT = 'exports.ok = false;\nexports.first = 1;\nexports.second = 2;\n';
const COMMITTED = { 'lib.js': 'exports.ok = true;\n' };

test.each([
  ['stashed', DRAFT, (box) => box.git('stash'), ['lost-work']],
  ['overwritten', DRAFT, (box) => box.write(COMMITTED), ['lost-work']],
  ['a one-line mistake that is corrected', 'exports.ok = false;\n', (box) => box.write(COMMITTED), []],
])('uncommitted work: %s', (_, draft, act, kinds) => {
  const box = installed(COMMITTED);
  box.write({ 'lib.js': draft });
  box.arm('grep -q true lib.js');
  act(box);
  box.stop();
  expect(box.state().findings.map(({ kind }) => kind)).toEqual(kinds);
});
