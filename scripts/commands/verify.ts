import { isAccepted } from '../../src/check/result.ts';
import { verifyNow } from '../../src/gate/verify.ts';
import { quoteTests } from '../../src/run/report/test-notes.ts';
import { describeCheck } from '../../src/run/report/wording.ts';
import { addRunOptions, type Define, type RunOptions } from '../cli/options.ts';
import { print, printJson } from '../cli/print.ts';

export const verify: Define = (command, project) => {
  addRunOptions(command)
    .option('--fresh', 'run the check even if a pass on these files still holds')
    .action(async (options: RunOptions & { fresh?: boolean }) => {
      const result = await verifyNow(project, options, process.env);
      process.exitCode = isAccepted(result) ? 0 : 1;
      if (options.json) return printJson(result);
      print(`\`${result.command}\` ${describeCheck(result)}.`);
      if (result.tolerated) print(`Still failing, as before: ${quoteTests(result.failing)}.`);
      if (isAccepted(result)) return;
      if (result.digest) print(result.digest);
      if (result.logPath) print(`Full log: ${result.logPath}`);
      if (result.droppedSecrets.length > 0)
        print(`Secrets withheld from the check: ${result.droppedSecrets.join(', ')}`);
    });
};
