import { describe, expect, it } from 'vitest';
import { ADD, CALC, CHECK, calcProject, EDITED, QUICK_CHECK, WRONG } from './calc-project.ts';

const IGNORES = { '.gitignore': '.env.test\ngenerated\ndist\ncmake-out\n' };
const SPLIT = {
  [ADD]: "exports.add = require('./sum.js');\n",
  'src/calc/sum.js': 'module.exports = (a, b) => a + b;\n',
};
const BUILD = 'mkdir -p dist && cp src/calc/* dist';
const TEST_BUILD = `node -e "process.exit(require('./dist/add.js').add(1, 1) - 2)"`;

function configure(box, config) {
  box.write({ '.realcheck/config.yaml': config });
}

describe('a good commit', () => {
  it.each(['.env.test', 'generated/schema.txt', 'dist/add.js'])('stands on a red parent when it needs %s', (needed) => {
    const box = calcProject({ files: { ...IGNORES, [ADD]: WRONG }, check: `test -f ${needed} && ${QUICK_CHECK}` });
    box.write({ [ADD]: CALC, [needed]: '', 'notes.txt': 'uncommitted\n' });
    expect(box.ship([ADD]).json).toMatchObject({ commit: box.head(), checked: true, unchecked: null });
  });

  it('stands when it needs packages that no rule ignores', () => {
    const box = calcProject({ check: 'test -f node_modules/tool/index.js' });
    box.write({ [ADD]: EDITED, 'node_modules/tool/index.js': '' });
    expect(box.ship([ADD]).json.checked).toBe(true);
  });

  it('stands when it needs a .env that no rule ignores', () => {
    const box = calcProject({ check: 'test -f .env' });
    box.write({ [ADD]: EDITED, '.env': 'COLOUR=blue\n' });
    expect(box.ship([ADD]).json.checked).toBe(true);
  });

  it('gets its settings beside ship.prepare', () => {
    const box = calcProject({ files: IGNORES, check: `test -f .env.test && ${TEST_BUILD}`, ship: { prepare: BUILD } });
    box.write({ [ADD]: EDITED, '.env.test': '', 'dist/add.js': EDITED });
    expect(box.ship().json.checked).toBe(true);
  });

  it('gets verification.retries in the checkout', () => {
    const box = calcProject();
    const failsOnSecondRun = 'printf . >> "$HOME/runs"; test "$(cat "$HOME/runs")" != ..';
    configure(box, { verification: { command: failsOnSecondRun, retries: 1 } });
    box.write({ [ADD]: EDITED, 'notes.txt': 'uncommitted\n' });
    expect(box.ship([ADD]).json.checked).toBe(true);
  });

  it("is watched beside the user's NODE_OPTIONS, whose paths follow into the checkout", () => {
    const box = calcProject({ check: CHECK, files: { 'hook.js': '' } });
    box.write({ [ADD]: EDITED, 'hook.js': "require('fs').appendFileSync(process.env.HOME + '/loaded', 'live\\n');" });
    const { json } = box.ship([ADD], { env: { NODE_OPTIONS: `--require ${box.path('hook.js')}` } });
    expect(json.checked).toBe(true);
    // Once in realcheck itself, and once in the working tree.
    expect(box.read('../loaded')).toBe('live\nlive\n');
  });
});

describe('a bad commit', () => {
  it.each([
    ['builds', `${BUILD} && ${TEST_BUILD}`],
    ['only reads the build', TEST_BUILD],
  ])('is reverted though dist holds the file that it left out, when the check %s', (_, check) => {
    const box = calcProject({ files: IGNORES, check: `test -f .env.test && ${check}` });
    box.write({ ...SPLIT, '.env.test': '' });
    box.exec('sh', ['-c', BUILD]);
    expect(box.ship([ADD]).json).toMatchObject({ reverted: true, errors: [expect.stringContaining('sum.js')] });
  });

  it('is reverted when a git hook breaks its behaviour', () => {
    const box = calcProject();
    box.gitHook('pre-commit', `printf '${WRONG}' > ${ADD}; git add ${ADD}`);
    box.write({ [ADD]: EDITED });
    expect(box.ship().json.reverted).toBe(true);
  });
});

describe('a commit that cannot be checked', () => {
  it('stands, and ship says so', () => {
    const box = calcProject({ files: IGNORES, check: 'test -d cmake-out' });
    box.write({ [ADD]: EDITED, 'cmake-out/CMakeCache.txt': '', 'notes.txt': 'uncommitted\n' });
    const { status, json } = box.ship([ADD]);
    expect(status).toBe(0);
    expect(json).toMatchObject({ commit: box.head(), reverted: false, checked: false });
    expect(json.unchecked).toContain('`test -d cmake-out` exited with code 1');
    box.write({ [ADD]: CALC });
    expect(box.cli(['ship', '-m', 'Again', ADD]).stdout).toContain('NOT checked in a clean checkout');
  });

  it('is one that passes only with build output, beside uncommitted source', () => {
    const box = calcProject({ files: IGNORES, check: TEST_BUILD });
    box.write({ [ADD]: EDITED, 'dist/add.js': EDITED, 'src/report/print.js': 'exports.print = Number;\n' });
    expect(box.ship([ADD]).json).toMatchObject({ reverted: false, unchecked: expect.stringContaining('print.js') });
  });
});

describe('a service that the tests have left', () => {
  const writesTo = (name) => `echo touched >> "$HOME/$${name}"\nnode -e "console.error('old news')"\n`;
  const env = { ORDERS_DB: 'orders', SCRATCH_DB: 'scratch' };
  const project = (options) =>
    calcProject({ files: { 'seed.sh': writesTo('ORDERS_DB'), '../orders': 'rows' }, ...options });

  it('is not reached by a commit that lacks the move', () => {
    const box = project({ check: 'sh seed.sh' });
    box.write({ [ADD]: EDITED, 'seed.sh': writesTo('SCRATCH_DB') });
    expect(box.ship([ADD], { env }).json).toMatchObject({
      reverted: false,
      unchecked: expect.stringContaining('seed.sh'),
    });
    expect(box.read('../orders')).toBe('rows');
  });

  it("is not reached for HEAD's runtime errors, and a person decides", () => {
    const box = project({ ship: { health: { command: 'sh seed.sh' } } });
    box.write({ 'seed.sh': writesTo('SCRATCH_DB') });
    expect(box.ship(['.'], { env }).json.holds).toContainEqual(expect.stringContaining('could not be compared'));
    expect(box.read('../orders')).toBe('rows');
  });

  it('is not reached by the watchdog', () => {
    const box = project({ ship: { boot: { command: 'sh seed.sh && test ! -e crash' } } });
    box.cli(['watchdog'], { env });
    box.write({ 'seed.sh': writesTo('SCRATCH_DB'), crash: '', '../orders': 'rows' });
    box.commit();
    expect(box.cli(['watchdog', '--restore'], { env }).stdout).toContain('changes how a service is found');
    expect(box.read('../orders')).toBe('rows');
  });
});

describe('the watchdog', () => {
  function booted() {
    const boot = 'for part in boot/*; do sh -e "$part" || exit; done';
    const files = { ...IGNORES, 'boot/a': '', 'boot/b': '', '.env.test': '', 'cmake-out/CMakeCache.txt': '' };
    const box = calcProject({ files, ship: { boot: { command: boot } } });
    expect(box.cli(['watchdog']).status).toBe(0);
    return box;
  }

  it.each(['.env.test', 'cmake-out/CMakeCache.txt'])('does not blame a commit that began to need %s', (needed) => {
    const box = booted();
    box.write({ 'boot/b': `cat ${needed}\n` });
    const { commit } = box.ship().json;
    box.write({ 'boot/a': 'echo "Error: a typo"; exit 1\n' });
    expect(box.cli(['watchdog']).status).toBe(1);
    expect(box.head()).toBe(commit);
  });

  it('does not blame a commit that it saw boot, when a variable goes missing', () => {
    const box = booted();
    const env = { REGION: 'north' };
    box.write({ 'boot/b': 'test -n "$REGION" || { echo "Error: no region"; exit 1; }\n' });
    const { commit } = box.ship(['boot'], { env }).json;
    expect(box.cli(['watchdog'], { env }).status).toBe(0);
    expect(box.cli(['watchdog']).status).toBe(1);
    expect(box.head()).toBe(commit);
  });

  it('reverts a commit that breaks an app which needs ignored settings', () => {
    const box = booted();
    box.write({ 'boot/a': 'cat .env.test\n' });
    box.commit();
    box.cli(['watchdog']);
    box.write({ 'boot/b': 'echo "Error: no route in $PWD"; exit 1\n' });
    const { commit } = box.ship().json;
    expect(box.cli(['watchdog', '--json']).json).toMatchObject({ boots: true, reverted: [commit] });
  });
});

it('reverts a commit whose left-out import names a service, though no copy may run', () => {
  const box = calcProject({ check: QUICK_CHECK });
  box.write({
    [ADD]: `require('./settings.js');\n${EDITED}`,
    'src/calc/settings.js': 'exports.cache = process.env.REDIS_URL;\n',
  });
  expect(box.ship([ADD]).json.errors).toContainEqual(expect.stringContaining('left out of the commit'));
});
