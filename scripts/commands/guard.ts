import { type Command, Option } from 'commander';
import { classifyCommand } from '../../src/guard/classify.ts';
import type { GuardContext } from '../../src/guard/verdict.ts';
import { loadConfig } from '../../src/project/config/load.ts';
import { findProject } from '../../src/project/paths.ts';
import { redact } from '../../src/secrets/redact.ts';
import { UsageError } from '../../src/system/errors.ts';
import { shellQuote } from '../../src/system/shell-quote.ts';
import { print, printJson } from '../cli/print.ts';

/** One argument is a whole command line. Several were split by the caller's shell, so each is quoted again. */
function commandLine(words: string[]): string {
  if (words.length === 1) return words.join();
  return words.map((word) => (/[\s'"]/.test(word) ? shellQuote(word) : word)).join(' ');
}

export default function (command: Command): void {
  command
    .argument('<command...>', 'the shell command, in quotes, after --')
    .addOption(
      new Option('--as <role>', 'judge it as a check or as a tool call').choices(['check', 'agent']).default('check'),
    )
    .option('--json', 'print the verdict as JSON')
    .action(async (words: string[], options: { as: GuardContext['as']; json?: true }) => {
      const line = commandLine(words);
      if (line.trim() === '') throw new UsageError("The command is empty. Give one: realcheck guard -- 'npm test'");
      const cwd = process.cwd();
      const project = findProject(cwd);
      const { allow } = (await loadConfig(project)).guard;
      const verdict = classifyCommand(line, { as: options.as, cwd, root: project.root, env: process.env, allow });
      if (verdict.allowed) return options.json ? printJson(verdict) : print('allowed');
      const reason = redact(verdict.reason);
      process.exitCode = 1;
      return options.json ? printJson({ ...verdict, reason }) : print(`refused (${verdict.rule}): ${reason}`);
    });
}
