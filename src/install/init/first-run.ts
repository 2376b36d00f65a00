import path from 'node:path';
import { findUp, LAUNCHER, type Project } from '../../project/paths.ts';
import { detectChecks } from '../../runners/detect.ts';
import { shellQuote } from '../../system/shell-quote.ts';
import { CONFIG_FILE } from '../plan/config.ts';

interface Check {
  command: string;
  folder: string;
}

/** The nearest check from `folder` up to the root: in a monorepo the root may have none. */
function nearestCheck(root: string, folder: string): Check | null {
  const [command] = detectChecks(folder);
  if (command) return { command, folder };
  return folder === root ? null : nearestCheck(root, path.dirname(folder));
}

/** It calls the launcher, which works whichever way the package was installed. */
function armingLine(project: Project, cwd: string, { command, folder }: Check): string {
  const fromHere = (target: string): string => shellQuote(path.relative(cwd, target).replaceAll(path.sep, '/'));
  return [
    `${fromHere(path.join(project.root, LAUNCHER))} setup-autonomous --goal 'Make the check pass'`,
    `--verification-command ${shellQuote(command)}`,
    ...(folder === cwd ? [] : [`--verification-cwd ${fromHere(folder)}`]),
  ].join(' ');
}

function describeSetup(project: Project, command: string | null, always: boolean): string[] {
  const lines = [command ? `The check is: ${command}` : `No check is set. Put verification.command in ${CONFIG_FILE}.`];
  const hasGit = findUp(project.root, '.git') !== null;
  if (always) lines.push(`${command ? 'In each new session' : 'Then'}, every turn that changes files must pass it.`);
  if (!hasGit)
    lines.push('This is not a git repository, so changes cannot be seen, compared or shipped. Run "git init".');
  return lines;
}

/** What is in force, and how to start a first run. The last line is the one to paste. */
export function firstRunAdvice(project: Project, cwd: string, command: string | null, always: boolean): string {
  const check = command ? { command, folder: project.root } : nearestCheck(project.root, cwd);
  const advice = 'Ask your agent to work autonomously on a goal, or arm a run yourself and then start the agent';
  return [
    describeSetup(project, command, always).join('\n'),
    `${advice}${check ? '' : ' (put your own check in place of make test)'}:`,
    armingLine(project, cwd, check ?? { command: 'make test', folder: cwd }),
  ].join('\n\n');
}
