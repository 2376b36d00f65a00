import { shellQuote } from '../shell-quote.ts';
import { platform } from './platform.ts';
import { findProgram, joinPaths } from './programs.ts';

const PERL_BACKSTOP = `
  my $seconds = shift; my $child = fork;
  unless ($child) { exec @ARGV; exit 127 }
  $SIG{TERM} = 'IGNORE'; $SIG{ALRM} = sub { kill 'KILL', 0 }; alarm $seconds;
  waitpid $child, 0; exit($? & 127 ? 128 + ($? & 127) : $? >> 8)`;

/** Descriptor 3 is a pipe from realcheck. It closes when realcheck dies, however that happens, and the group dies too. */
const LIFELINE = `{ trap '' TERM; read -r _ <&3; kill -s KILL 0; } >/dev/null 2>&1 &`;

/** The words that kill the whole group after `seconds`, even if realcheck is frozen. Empty when no tool can. */
export function backstop(seconds: number, searchPath: string | undefined): string[] {
  const timeout = findProgram('timeout', searchPath) ?? findProgram('gtimeout', searchPath);
  if (timeout) return [timeout, '-s', 'KILL', String(seconds)];
  const perl = findProgram('perl', searchPath);
  return perl ? [perl, '-e', PERL_BACKSTOP, String(seconds)] : [];
}

/**
 * Node hands its children sockets, on which opening /dev/stdout fails, so `cat` puts a real pipe in between. It runs in
 * the background, or a daemon that holds the pipe would hold the verdict. The macOS sandboxes refuse bash's `>(cat)`.
 */
function throughPipes(check: string, cat: string, separateStderr: boolean): string {
  const relay = `{ trap '' TERM; exec 4<&0; ${shellQuote(cat)} <&4 & }`;
  const both = `{ ${check} 2>&1 >&5 5>&- 6>&- | ${relay} >&6 5>&-; } 5>&1 6>&2 2>/dev/null`;
  // The outer stderr is dropped, since the shell's message about a killed check would quote this script.
  return separateStderr ? `${both} | ${relay}` : `{ ${check} 2>&1 | ${relay}; } 2>/dev/null`;
}

/** The shell, and the script for it, that run `command` with `pipefail` under a backstop and the lifeline. */
export function wrapCommand(
  command: string,
  options: { backstopSeconds: number; searchPath: string | undefined; separateStderr: boolean },
): { shell: string; script: string } {
  const systemFirst = joinPaths('/bin', '/usr/bin', options.searchPath);
  const shell = findProgram('bash', systemFirst) ?? findProgram('sh', systemFirst) ?? 'sh';
  const inShell = `${shellQuote(shell)} -o pipefail -c --`;
  const piped = throughPipes(`${inShell} "$1"`, findProgram('cat', systemFirst) ?? 'cat', options.separateStderr);
  const check = `${inShell} ${shellQuote(piped)} check ${shellQuote(command)}`;
  if (!platform.hasGroups) return { shell, script: `exec ${check} 3<&-` };
  const limit = backstop(options.backstopSeconds, options.searchPath).map(shellQuote).join(' ');
  return { shell, script: `${LIFELINE}\nexec ${limit} ${check} 3<&-` };
}
