import path from 'node:path';
import { tryGit } from '../../git/git.ts';
import { listIgnored } from '../../git/list-files.ts';
import { findUp } from '../../project/paths.ts';
import { orAbsent, smallText } from '../../system/lenient-files.ts';

/** A dump of the environment would name every secret. */
const MAY_DUMP_ENV = /\.log$|(?:^|\/)\.realcheck\//;
const GIT_OPTIONS = ['-c', 'grep.lineNumber=false', '-c', 'grep.column=false', '--literal-pathspecs'];
/** Case is ignored, since settings libraries map `api_key` to `API_KEY`. */
const FIND_WORDS = ['grep', '--no-index', '--no-color', '-hoIiwF'];

/** Ignored files that lie among the project's own, as `.env` and `local_settings.py` do. */
function ignoredSettings(top: string): string[] {
  const ignored = orAbsent(() => listIgnored(top)) ?? [];
  return ignored.filter((file) => !MAY_DUMP_ENV.test(file) && smallText(path.join(top, file)));
}

/** The names that git does not find. If the search fails, every name counts as found. */
function notFound(top: string, names: string[], scope: string[]): string[] {
  if (names.length === 0) return [];
  const patterns = names.flatMap((name) => ['-e', name]);
  const { ok, stdout, stderr } = tryGit(top, [...GIT_OPTIONS, ...FIND_WORDS, ...patterns, ...scope]);
  if (!ok && stderr !== '') return [];
  const found = new Set(stdout.toLowerCase().split('\n'));
  return names.filter((name) => !found.has(name.toLowerCase()));
}

/** Those of these variables that neither the command nor a file of the project around `cwd` names. */
export function unusedVariables(names: string[], { command, cwd }: { command: string; cwd: string }): string[] {
  const words = new Set(command.match(/\w+/g));
  const top = findUp(cwd, '.git') ?? findUp(cwd, '.realcheck') ?? cwd;
  const notInCommand = names.filter((name) => !words.has(name));
  const rest = notFound(top, notInCommand, ['--exclude-standard']);
  const settings = rest.length > 0 ? ignoredSettings(top) : [];
  return settings.length > 0 ? notFound(top, rest, ['--', ...settings]) : rest;
}
