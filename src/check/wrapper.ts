import { shellQuote } from '../store/shell-quote.ts';
import { findProgram, joinPaths } from './toolchain.ts';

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

/** The shell, and the script for it, that run `command` with `pipefail` under a backstop and the lifeline. */
export function wrapCommand(
  command: string,
  options: { backstopSeconds: number; searchPath: string | undefined; separateStderr: boolean },
): { shell: string; script: string } {
  const systemFirst = joinPaths('/bin', '/usr/bin', options.searchPath);
  const bash = findProgram('bash', systemFirst);
  const shell = bash ?? findProgram('sh', systemFirst) ?? 'sh';
  const check = [shell, '-o', 'pipefail', '-c', '--', command];
  const words =
    process.platform === 'win32' ? check : [...backstop(options.backstopSeconds, options.searchPath), ...check];

  // Node hands its children sockets, on which opening /dev/stdout fails. `cat` puts a real pipe in between.
  const cat = bash && findProgram('cat', systemFirst);
  const throughPipe = (descriptor: number): string =>
    cat ? `${descriptor}> >(trap '' TERM; exec ${shellQuote(cat)} >&${descriptor} 3<&-)` : '';
  const stderr = options.separateStderr ? throughPipe(2) : '2>&1';
  const start = `exec ${words.map(shellQuote).join(' ')} 3<&- ${throughPipe(1)} ${stderr}`;
  return { shell, script: process.platform === 'win32' ? start : `${LIFELINE}\n${start}` };
}
