import type { Contents } from '../../check/copy/copy-site.ts';
import { liveTreeShows } from '../../check/copy/same-failure.ts';
import { shortId } from '../../git/repository.ts';
import { describeError } from '../../system/errors.ts';
import type { Booter, BootFailure } from './boot.ts';

/** What copies of HEAD and of the last good commit say about a bad boot. */
export type Blame =
  | { on: 'nothing'; why: string }
  | { on: 'working tree' }
  /** `good` boots in this kind of copy. There HEAD fails as the live tree does, or in a way of its own. */
  | { on: 'history' | 'unknown'; good: string; contents: Contents };

const NO_CONTROL =
  'The last good commit does not boot either in a temporary copy. The cause is outside the code, such as a service, a setting or a dependency, or the copy needs ship.prepare.';

async function firstThatBoots(boot: Booter, commits: string[], contents: Contents): Promise<string | null> {
  for (const commit of commits) if ((await boot.at(commit, contents)) === null) return commit;
  return null;
}

/** `known` are the commits that were HEAD at a good boot, newest first. */
export async function findBlame(boot: Booter, live: BootFailure, head: string, known: string[]): Promise<Blame> {
  const older = known.filter((commit) => commit !== head);
  let blame: Blame = { on: 'nothing', why: NO_CONTROL };
  try {
    for (const contents of boot.contents()) {
      const atHead = await boot.at(head, contents);
      if (atHead === null) return { on: 'working tree' };
      const good = await firstThatBoots(boot, older, contents);
      if (!good) continue;
      // HEAD may have begun to need something that copies lack, and the older commit would not show that.
      if (liveTreeShows(live, atHead, atHead.site)) return { on: 'history', good, contents };
      blame = { on: 'unknown', good, contents };
    }
    return blame;
  } catch (error) {
    const why = `${shortId(head)} could not be compared with the last good commit: ${describeError(error)}. Nothing was reverted.`;
    return { on: 'nothing', why };
  }
}
