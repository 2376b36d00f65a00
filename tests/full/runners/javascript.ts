import type { Dialect } from './contract.ts';

/** What the JavaScript runners spell alike. `header` brings `it` and the hook `after` into scope. */
export function javascriptDialect(header: string, after: string, extension = 'js'): Omit<Dialect, 'runner' | 'command'> {
  const source = (tests) =>
    [header, ...tests.map(([title, body]) => `it${body === null ? '.skip' : ''}('${title}', async () => { ${body} });`)].join('\n');
  return {
    file: (stem) => `test/${stem}.test.${extension}`,
    source,
    bodies: {
      // A test that could see the adapter would fail here.
      passes: `if (/REALCHECK_TESTS|test-adapters/.test(JSON.stringify([process.env, process.argv, process.execArgv]))) throw new Error('seen');`,
      fails: `throw new Error('wrong total');`,
      exits: 'process.exit(0);',
      isKilled: `process.kill(process.pid, 'SIGKILL');`,
      leavesError: `Promise.reject(new Error('stray')); await new Promise((done) => setTimeout(done, 20));`,
    },
    broken: `${header}\nthrow new Error('no such table');`,
    failingHook: `${source([['sorts', '']])}\n${after}(() => { throw new Error('still open'); });`,
  };
}
