import { splitNul, tryGit } from './git.ts';

export interface SearchScope {
  /** Without one, the working tree is searched, new files included. */
  commit?: string | null;
  pathspecs?: string[];
  wholeWords?: boolean;
}

/** The text files that hold any of some texts, each of one line. */
export function filesHolding(top: string, texts: string[], scope: SearchScope = {}): string[] {
  const { commit, pathspecs = [], wholeWords } = scope;
  const input = texts.flatMap((text) => (text ? `${text}\n` : [])).join('');
  if (!input) return [];
  const flags = ['-l', '-z', '-I', '-F', '--no-color', '--no-recurse-submodules', ...(wholeWords ? ['-w'] : [])];
  const args = ['grep', ...flags, '-f', '-', commit || '--untracked', '--', ...pathspecs];
  return splitNul(tryGit(top, args, { input }).stdout).map((name) => (commit ? name.slice(commit.length + 1) : name));
}
