import path from 'node:path';
import { tryGit } from '../../git/git.ts';
import { listIgnored } from '../../git/list-files.ts';
import { findUp } from '../../project/paths.ts';
import { orAbsent, statOf } from '../../system/lenient-files.ts';

const MAX_SETTINGS_BYTES = 256 * 1024;

/** Ignored files that lie among the project's own, as `.env` and `local_settings.py` do. */
function ignoredSettings(top: string): string[] {
  return (orAbsent(() => listIgnored(top)) ?? []).filter((file) => {
    // A log may hold a dump of the environment, which would name every secret.
    if (/\.log$|(?:^|\/)\.realcheck\//.test(file)) return false;
    const stats = statOf(path.join(top, file));
    return stats?.isFile() === true && stats.size <= MAX_SETTINGS_BYTES;
  });
}

/**
 * Case is ignored, since settings libraries map `api_key` to `API_KEY`. If the search fails, every name counts as
 * used.
 */
function search(top: string, names: string[], scope: string[]): string[] {
  const settings = ['-c', 'grep.lineNumber=false', '-c', 'grep.column=false', '--literal-pathspecs'];
  const patterns = names.flatMap((name) => ['-e', name]);
  const { ok, stdout, stderr } = tryGit(top, [
    ...settings,
    'grep',
    '--no-index',
    '--no-color',
    '-hoIiwF',
    ...patterns,
    ...scope,
  ]);
  if (!ok && stderr !== '') return names;
  const found = new Set(stdout.toLowerCase().split('\n'));
  return names.filter((name) => found.has(name.toLowerCase()));
}

/** Those of these variables that the command, or a file of the project around `cwd`, names. */
export function namedByProject(names: string[], { command, cwd }: { command: string; cwd: string }): Set<string> {
  const words = new Set(command.match(/\w+/g));
  const named = new Set(names.filter((name) => words.has(name)));
  const rest = (): string[] => names.filter((name) => !named.has(name));
  if (rest().length === 0) return named;
  const top = findUp(cwd, '.git') ?? findUp(cwd, '.realcheck') ?? cwd;
  for (const name of search(top, rest(), ['--exclude-standard'])) named.add(name);
  const settings = rest().length > 0 ? ignoredSettings(top) : [];
  if (settings.length > 0) for (const name of search(top, rest(), ['--', ...settings])) named.add(name);
  return named;
}
