import { TURBO_CACHE_OFF } from '../../task-caches.ts';
import { load } from './patch.ts';
import type { Program } from './program.ts';

const CACHE_VARIABLES = ['TURBO_FORCE', 'TURBO_REMOTE_ONLY', 'TURBO_REMOTE_CACHE_READ_ONLY'];
const CACHE_OPTION = /^--(?:cache|no-cache|remote-only|remote-cache-read-only)(?:=|$)/;

/** Where a check turns turbo's cache off, the user's own cache settings would override that, or be refused beside it. */
export const turbo: Program = {
  entry: /^(.*\/turbo)\/bin\/turbo$/,
  attach(_, packageFolder) {
    const { argv, env } = process;
    if (env.TURBO_CACHE !== TURBO_CACHE_OFF) return;
    // These versions do not know that variable.
    if (/^(?:1|2\.[0-2])\./.test(load(`${packageFolder}/package.json`).version)) {
      env.TURBO_REMOTE_CACHE_READ_ONLY = 'true';
      return;
    }
    for (const name of CACHE_VARIABLES) delete env[name];
    const ownCount = argv.includes('--') ? argv.indexOf('--') : argv.length;
    process.argv = argv.filter(
      (word, at) => at >= ownCount || !(CACHE_OPTION.test(word) || argv[at - 1] === '--cache'),
    );
  },
};
