import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { attemptFolder, removePreload, withPreload } from '../../../src/runners/results/javascript/node-options.ts';
import { exitCode, followsTheContract, outcomes, projectOf } from '../../full/runners/contract.ts';
import { nodeTest } from '../../full/runners/javascript.ts';

const { passes, fails } = nodeTest.bodies;
const header = nodeTest.source([], '');
const alpha = 'test/alpha.test.js';
const beta = 'test/beta.test.js';
const suites = { alpha: { sums: fails }, beta: { sorts: passes } };
const tolerated = [{ file: alpha, name: 'sums' }];

describe('node --test', () => {
  followsTheContract(nodeTest);

  it('names a test by its suites, and by the file that was run where a helper declares it', async () => {
    const helper = `${header} module.exports = () => describe('cart', () => it('holds', (t) => t.test('one', () => {})));`;
    const { run } = projectOf(nodeTest, { alpha: `require('../shared.js')();` }, { 'shared.js': helper });
    expect(outcomes(await run())).toEqual([`${alpha}: cart > holds > one: passed`, `${alpha}: cart > holds: passed`]);
  });

  it('counts a failing todo as skipped', async () => {
    const { run } = projectOf(nodeTest, { alpha: `${header} it.todo('later', () => { ${fails} });` });
    expect(outcomes(await run())).toEqual([`${alpha}: later: skipped`]);
  });

  it("keeps the user's reporters, and writes their file only for a whole run", async () => {
    const { box, run } = projectOf(nodeTest, suites);
    const command = 'node --test --test-reporter=junit --test-reporter-destination=out.xml';
    await run({ only: [beta] }, command);
    expect(box.exists('out.xml')).toBe(false);
    await run({}, command);
    expect(box.read('out.xml')).toContain('wrong total');
  });

  it('does not load a file that was left out', async () => {
    const { box, run } = projectOf(nodeTest, { ...suites, alpha: `require('fs').writeFileSync('loaded', '');` });
    await run({ only: [beta] });
    expect(box.exists('loaded')).toBe(false);
  });

  it('reports nothing of a runner that a test starts', async () => {
    const starts = `delete process.env.NODE_TEST_CONTEXT; require('child_process').execSync('node --test inner.js');`;
    const { run } = projectOf(nodeTest, { alpha: { starts } }, { 'inner.js': nodeTest.source([['inner', '']], '') });
    expect(outcomes(await run())).toEqual([`${alpha}: starts: passed`]);
  });

  it('does not tolerate an exit that follows a tolerated failure in its file', async () => {
    const leaves = 'await new Promise((done) => setTimeout(done, 50)); process.exit(1);';
    const { run } = projectOf(nodeTest, { ...suites, alpha: { sums: fails, leaves } });
    expect(exitCode(await run({ tolerated }))).toBe(1);
  });

  it('does not tolerate a check at exit that fails beside a tolerated failure', async () => {
    const atExit = `process.on('exit', () => { throw new Error('never called'); });`;
    const result = await projectOf(nodeTest, { ...suites, alpha: { sums: fails, atExit } }).run({ tolerated });
    expect(exitCode(result)).toBe(1);
    expect(result.digest).toContain('never called');
  });

  it('reports the tests of a script that calls run(), and follows no request there', async () => {
    const script = `require('node:test').run({ files: ['${beta}'] }).resume();`;
    const result = await projectOf(nodeTest, suites, { 'all.js': script }).run({ only: [alpha] }, 'node all.js');
    expect(outcomes(result)).toEqual([`${beta}: sorts: passed`]);
    expect(result.report.canSelect).toBe(false);
  });
});

describe('test files that are started as programs', () => {
  const command = `node ${alpha} && node ${beta}`;

  it('selects', async () => {
    expect(outcomes(await projectOf(nodeTest, suites).run({ only: [beta] }, command))).toEqual([
      `${beta}: sorts: passed`,
    ]);
  });

  it('tolerates', async () => {
    const result = await projectOf(nodeTest, suites).run({ tolerated }, command);
    expect(outcomes(result)).toEqual([`${alpha}: sums: failed`, `${beta}: sorts: passed`]);
    expect(exitCode(result)).toBe(0);
  });

  it('has no report for a program that is no runner', async () => {
    expect((await projectOf(nodeTest, {}).run({}, 'node -e 0')).report).toBeNull();
  });
});

describe('NODE_OPTIONS', () => {
  it("carries any folder, and gives the user's own options back", () => {
    const text = fc.string({ unit: 'grapheme-ascii', minLength: 1 });
    fc.assert(
      fc.property(
        text,
        text,
        fc.constantFrom({}, { NODE_OPTIONS: '--require "./my setup.js"' }),
        (preload, folder, own) => {
          const env = withPreload({ ...own, REALCHECK_TESTS: folder }, preload, folder);
          expect(attemptFolder(env)).toBe(folder);
          removePreload(env);
          expect(env).toEqual(own);
        },
      ),
    );
  });
});
