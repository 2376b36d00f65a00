import path from 'node:path';
import { LAUNCHER, type Project } from '../store/project.ts';
import { shellQuote } from '../store/shell-quote.ts';

/** The launcher as a shell in `cwd` calls it. It works whichever way the package was installed. */
function launcherFrom(project: Project, cwd: string): string {
  return shellQuote(path.relative(cwd, path.join(project.root, LAUNCHER)).replaceAll(path.sep, '/'));
}

/** How to start a first run. The last line is the one to paste. */
export function firstRunAdvice(project: Project, cwd: string, command: string | null): string {
  const arm = `${launcherFrom(project, cwd)} setup-autonomous --goal 'Make the check pass'`;
  const advice = 'Ask your agent to work autonomously on a goal, or arm a run yourself and then start the agent';
  return command === null
    ? `${advice} (put your own check in place of make test):\n\n${arm} --verification-command 'make test'`
    : `${advice}:\n\n${arm} --verification-command ${shellQuote(command)}`;
}
