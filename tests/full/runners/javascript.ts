import fs from 'node:fs';
import path from 'node:path';
import { repoRoot } from '../../support/sandbox.ts';
import type { Dialect } from './contract.ts';

/** What the JavaScript runners spell alike. `header` brings `it` and the hook `after` into scope. */
function javascriptDialect(header: string, after: string, extension = 'js'): Omit<Dialect, 'runner' | 'command'> {
  const source = (tests) =>
    [
      header,
      ...tests.map(([title, body]) => `it${body === null ? '.skip' : ''}('${title}', async () => { ${body} });`),
    ].join('\n');
  return {
    file: (stem) => `test/${stem}.test.${extension}`,
    source,
    bodies: {
      // A test that could see the adapter would fail here.
      passes: `if (/REALCHECK_TESTS|test-adapters/.test(JSON.stringify([process.env, process.argv, process.execArgv]))) throw new Error('seen');`,
      fails: `throw new Error('wrong total');`,
      exits: 'process.exit(0);',
      isKilled: `process.kill(process.pid, 'SIGKILL');`,
      leavesError: `setTimeout(() => { throw new Error('stray'); }); Promise.reject(new Error('stray')); await new Promise((done) => setTimeout(done, 20));`,
    },
    broken: `${header}\nthrow new Error('no such table');`,
    failingHook: `${source([['sorts', '']])}\n${after}(() => { throw new Error('still open'); });`,
  };
}

/** Gives a project the packages that are installed in one of this repository's folders. */
function linkModules(folder: string) {
  return (box) => fs.symlinkSync(path.resolve(repoRoot, folder, 'node_modules'), box.path('node_modules'));
}

export const nodeTest: Dialect = {
  ...javascriptDialect(`const { it, describe, after } = require('node:test');`, 'after'),
  runner: 'node:test',
  command: 'node --test',
};

function behindNpm(runner: string, script: string, bail: string, modules: string) {
  const files = { 'package.json': { scripts: { test: script } } };
  return { runner, command: 'npm test', bailCommand: `npm test -- ${bail}`, files, prepare: linkModules(modules) };
}

export const mochaIn = (modules: string, options = ''): Dialect => ({
  ...javascriptDialect('', 'after'),
  ...behindNpm('mocha', `mocha ${options}`, '--bail', modules),
});

export const borpIn = (modules: string): Dialect => ({
  ...nodeTest,
  ...behindNpm('node:test', 'borp', '', modules),
  bailCommand: undefined,
});

export const jestIn = (modules: string, options = ''): Dialect => ({
  ...javascriptDialect('', 'afterAll'),
  ...behindNpm('jest', `jest ${options}`, '--bail', modules),
});

export const vitestIn = (modules: string, options = ''): Dialect => ({
  ...javascriptDialect(`import { it, describe, afterAll } from 'vitest';`, 'afterAll', 'ts'),
  ...behindNpm('vitest', `vitest run --no-cache ${options}`, '--bail 1', modules),
});
