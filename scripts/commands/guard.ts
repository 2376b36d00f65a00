import { Option } from 'commander';
import { classifyCommand } from '../../src/guard/classify.ts';
import type { GuardContext } from '../../src/guard/verdict.ts';
import { loadConfig } from '../../src/project/config/load.ts';
import { redact } from '../../src/secrets/redact.ts';
import { UsageError } from '../../src/system/errors.ts';
import { shellQuote } from '../../src/system/shell-quote.ts';
import type { Define } from '../cli/options.ts';
import { printResult } from '../cli/print.ts';

/** One argument is a whole command line. Several were split by the caller's shell, so each is quoted again. */
function commandLine(words: string[]): string {
  if (words.length === 1) return words.join();
  return words.map((word) => (/[\s'"]/.test(word) ? shellQuote(word) : word)).join(' ');
}

export const guard: Define = (command, project) => {
  command
    .argument('<command...>', 'the shell command, in quotes, after --')
    .addOption(
      new Option('--as <role>', 'judge it as a check or as a tool call').choices(['check', 'agent']).default('check'),
    )
    .action((words: string[], options: { as: GuardContext['as']; json?: true }) => {
      const line = commandLine(words);
      if (line.trim() === '') throw new UsageError("The command is empty. Give one: realcheck guard -- 'npm test'");
      const cwd = process.cwd();
      const { allow } = loadConfig(project).guard;
      const verdict = classifyCommand(line, { as: options.as, cwd, root: project.root, env: process.env, allow });
      if (verdict.allowed) return printResult(options.json, verdict, 'allowed');
      const reason = redact(verdict.reason);
      process.exitCode = 1;
      printResult(options.json, { ...verdict, reason }, `refused (${verdict.rule}): ${reason}`);
    });
};
