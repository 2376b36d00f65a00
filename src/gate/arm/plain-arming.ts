import fs from 'node:fs';
import path from 'node:path';
import { loadConfig } from '../../project/config/load.ts';
import { configPath, LAUNCHER, type Project } from '../../project/paths.ts';
import { sessionStartedAt } from '../../run/sessions.ts';
import { simpleCommands } from '../../shell/simple-commands.ts';
import { isListed } from '../../system/patterns.ts';

const MAX_CHARS = 20_000;
/** Words in which no shell expands, redirects or starts anything. */
const LITERAL = /^(?:[\w./:, -]|(?<=\w)=|'[^']*'|\\['\n]|"[^"$`\\!]*")+$/;
const SWITCHES = '--allow-known-failures --prove';
const VALUED =
  '--goal --task --must-pass --allow-test-changes --duration --max-iterations --completion-promise --verification-timeout';

/** Whether a command only arms a run with the check `configured`. Any flag that could run, commit or reveal more says no. */
export function onlyArms(command: string, configured: string): boolean {
  if (command.length > MAX_CHARS || !LITERAL.test(command)) return false;
  const [program = '', subcommand, ...flags] = simpleCommands(command)[0]?.words ?? [];
  if (!command.startsWith(program) || path.posix.normalize(program) !== LAUNCHER || program.includes('..'))
    return false;
  while (flags.length > 0) {
    const [, name = '', attached] = /^([\w-]+)(?:=(.*))?$/s.exec(flags.shift() as string) ?? [];
    if (isListed(SWITCHES, name)) continue;
    const value = attached ?? flags.shift() ?? '';
    // The parser of the flags could take such a value for one of them.
    if (value.startsWith('-')) return false;
    if (name === '--verification-command' ? value !== configured : !isListed(VALUED, name)) return false;
  }
  return subcommand === 'setup-autonomous';
}

/**
 * Whether a call may go ahead without asking. Arming runs the check, so that must be the project's own, as the
 * config had it before the session began.
 */
export function needsNoPermission(project: Project, session: string, shell: { command: string; cwd: string }): boolean {
  const changedAt = fs.statSync(configPath(project), { throwIfNoEntry: false })?.ctimeMs ?? Number.POSITIVE_INFINITY;
  if (changedAt >= sessionStartedAt(project, session)) return false;
  const { command } = loadConfig(project).verification;
  const isInRoot = fs.realpathSync(shell.cwd) === fs.realpathSync(project.root);
  return isInRoot && command !== undefined && onlyArms(shell.command, command);
}
