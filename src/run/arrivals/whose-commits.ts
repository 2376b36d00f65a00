import { diffCommits } from '../../git/diff.ts';
import { type Commit, commitsBeyond, newestOf, type ReflogEntry, readReflog } from '../../git/history.ts';
import { commitsListedIn, type Landmarks } from '../../git/landmarks.ts';
import { SECOND } from '../../system/duration.ts';
import { groupBy } from '../../system/group-by.ts';
import { anyOf } from '../../system/patterns.ts';

// A commit is other people's if it existed when the snapshot was taken, or was fetched and not made here. Names and
// dates decide nothing: the agent commits under the user's name. Whatever is in doubt is the agent's.

/** Other people's part of a history. */
export interface OthersCommits {
  /** The newest commits that hold nothing of the agent's. */
  whole: string[];
  /** Those made on top of the agent's work, oldest first. Only what each changed is theirs. */
  onTop: Commit[];
}

/** Actions that move a ref to a commit which exists already. Any other may have made its commit. */
const ONLY_MOVES = anyOf(
  /^$|^(?:checkout|reset|[Bb]ranch|clone|fetch|initial pull)\b/,
  /^(?:pull|merge|rebase)\b[^(]*: (?:[Ff]ast-forward|storing|forced-update)/,
  /^(?:pull|rebase)\b[^(]*(?:\(continue\) )?\((?:start|reset|finish|abort)\): /,
);
const PUSH = 'update by push';

const isRemote = ({ ref }: ReflogEntry): boolean => ref.startsWith('refs/remotes/');
const commitsOf = (entries: ReflogEntry[]): string[] => entries.map(({ commit }) => commit);

/** An entry takes its time from GIT_COMMITTER_DATE, so one that names a new commit counts whatever its time. */
function recentEntries(top: string, { takenAt }: Landmarks, fresh: Set<string>): ReflogEntry[] {
  const byRef = groupBy(readReflog(top, ['--all']), ({ ref }) => ref);
  // Without this log, nothing shows which commits were made here.
  if (!byRef.has('HEAD')) return [];
  return [...byRef.values()].flatMap((entries) => {
    const older = entries.findIndex(({ at, commit }) => at <= takenAt - SECOND && !fresh.has(commit));
    return older === -1 ? entries : entries.slice(0, older);
  });
}

/** A server that squashes or rebases pushed commits makes new ones, which are known by the files that they write. */
function copyFinder(top: string, pushed: Commit[]): (commit: Commit) => boolean {
  const writesOf = ({ id, parents: [parent, ...others] }: Commit): string[] =>
    parent && others.length === 0 ? diffCommits(top, parent, id).map(({ path, to }) => `${to} ${path}`) : [];
  const written = new Set(pushed.flatMap(writesOf));
  return (commit) => written.size > 0 && writesOf(commit).some((write) => written.has(write));
}

/** Of commits that are newer than the snapshot, those that came from a remote. */
function findFetched(top: string, landmarks: Landmarks, fresh: Commit[]): Set<string> {
  const entries = fresh.length > 0 ? recentEntries(top, landmarks, new Set(fresh.map(({ id }) => id))) : [];
  if (entries.length === 0) return new Set();
  const beyond = (tips: string[]): Commit[] => commitsBeyond(top, tips, landmarks.tips);
  const fetches = commitsOf(entries.filter((entry) => isRemote(entry) && ![PUSH, ''].includes(entry.action)));
  const pushes = commitsOf(entries.filter(({ action }) => action === PUSH));
  // A worktree and a branch take their logs with them when they are removed, but that of a push stays.
  const made = new Set([
    ...commitsOf(entries.filter((entry) => !isRemote(entry) && !ONLY_MOVES.test(entry.action))),
    ...pushes.filter((commit) => !fetches.includes(commit)),
  ]);
  const pushed = beyond(pushes).filter(({ id }) => made.has(id));
  const isCopy = copyFinder(top, pushed);
  const fetched = new Set(beyond([...fetches, ...commitsListedIn(top, 'FETCH_HEAD')]).map(({ id }) => id));
  const isOthers = (commit: Commit): boolean => fetched.has(commit.id) && !made.has(commit.id) && !isCopy(commit);
  return new Set(fresh.filter(isOthers).map(({ id }) => id));
}

export function findOthersCommits(top: string, landmarks: Landmarks, heads: string[]): OthersCommits {
  const fresh = commitsBeyond(top, heads, landmarks.tips);
  const fetched = findFetched(top, landmarks, fresh);
  const holdsOwnWork = new Set<string>();
  for (const { id, parents } of fresh) {
    if (!fetched.has(id) || parents.some((parent) => holdsOwnWork.has(parent))) holdsOwnWork.add(id);
  }
  const mixed = fresh.filter(({ id }) => holdsOwnWork.has(id));
  const edge = new Set([...heads, ...mixed.flatMap(({ parents }) => parents)].filter((id) => !holdsOwnWork.has(id)));
  return {
    whole: newestOf(top, [...edge]),
    onTop: mixed.filter(({ id, parents }) => fetched.has(id) && parents.length === 1),
  };
}
