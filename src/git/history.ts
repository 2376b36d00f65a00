import { git, tryGit } from './git.ts';

export interface Commit {
  id: string;
  parents: string[];
}

export interface ReflogEntry {
  ref: string;
  commit: string;
  /** In whole seconds, as milliseconds. */
  at: number;
  /** Such as `commit (amend): …` or `pull: Fast-forward`. */
  action: string;
}

const linesOf = (output: string): string[] => output.split('\n').filter(Boolean);

/** What `tips` hold and `known` do not, parents first. A name that git no longer knows is passed over. */
export function commitsBeyond(top: string, tips: string[], known: string[]): Commit[] {
  if (tips.length === 0) return [];
  const input = [...tips, ...known.map((id) => `^${id}`), ''].join('\n');
  const listing = git(top, ['rev-list', '--ignore-missing', '--parents', '--topo-order', '--reverse', '--stdin'], {
    input,
  });
  return linesOf(listing).map((line) => {
    const [id = '', ...parents] = line.split(' ');
    return { id, parents };
  });
}

export function isAncestor(top: string, older: string, newer: string): boolean {
  return older === newer || tryGit(top, ['merge-base', '--is-ancestor', older, newer]).ok;
}

export function emptyTree(top: string): string {
  return git(top, ['hash-object', '-t', 'tree', '--stdin'], { input: '' }).trim();
}

/** The empty tree, where they have no commit in common. */
export function mergeBase(top: string, one: string, other: string): string {
  return tryGit(top, ['merge-base', one, other]).stdout.trim() || emptyTree(top);
}

/** Those of `commits` that no other of them holds. */
export function newestOf(top: string, commits: string[]): string[] {
  return commits.length < 2 ? commits : linesOf(git(top, ['merge-base', '--independent', ...commits]));
}

/** The entries of each ref that `which` names, newest first. */
export function readReflog(top: string, which: string[]): ReflogEntry[] {
  const format = ['--no-show-signature', '--date=unix', '--format=%H %gD %gs'];
  return linesOf(tryGit(top, ['log', '-g', ...format, ...which, '--']).stdout).flatMap((line) => {
    const [, commit, ref = '', seconds, action = ''] = /^(\w+) (\S+)@\{(\d+)\} ?(.*)/s.exec(line) ?? [];
    return commit ? { ref, commit, at: Number(seconds) * 1000, action } : [];
  });
}
