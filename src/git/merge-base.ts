import { UsageError } from '../system/errors.ts';
import { git, splitNul, tryGit } from './git.ts';

const MOST_MESSAGES = 200;
const FETCH_ALL = 'Run "git fetch --unshallow", or give actions/checkout "fetch-depth: 0".';

/** The commit that a name stands for, and the one where HEAD's history left it. */
export interface Fork {
  tip: string;
  base: string;
}

function isShallow(top: string): boolean {
  return git(top, ['rev-parse', '--is-shallow-repository']).trim() === 'true';
}

export function findFork(top: string, ref: string): Fork {
  const name = JSON.stringify(ref);
  const tip = tryGit(top, ['rev-parse', '--verify', '--quiet', '--end-of-options', `${ref}^{commit}`]).stdout.trim();
  if (!/^\w+$/.test(tip)) {
    const next = isShallow(top) ? `This clone is shallow. ${FETCH_ALL}` : 'Fetch it, or name one such as origin/main.';
    throw new UsageError(`${name} is no branch, tag or commit of this repository. ${next}`);
  }
  const base = tryGit(top, ['merge-base', tip, 'HEAD']).stdout.trim();
  if (base) return { tip, base };
  throw new UsageError(
    isShallow(top)
      ? `This clone is too shallow to show where HEAD left ${name}. ${FETCH_ALL}`
      : `HEAD shares no history with ${name}. Name the branch that this one started from.`,
  );
}

/** The messages of the latest commits since `base`, oldest first. A merge says nothing of the work. */
export function messagesSince(top: string, base: string): string[] {
  const format = ['-z', '--format=%B', '--no-show-signature', '--encoding=UTF-8'];
  const range = ['--no-merges', '--reverse', `--max-count=${MOST_MESSAGES}`, `${base}..HEAD`, '--'];
  return splitNul(git(top, ['log', ...format, ...range])).flatMap((message) => message.trim() || []);
}
