import { verifyNow } from '../../src/gate/verify.ts';
import { describeCheck } from '../../src/run/report/wording.ts';
import { addRunOptions, type Define, type RunOptions } from '../cli/options.ts';
import { print, printJson } from '../cli/print.ts';

export const verify: Define = (command, project) => {
  addRunOptions(command).action(async (options: RunOptions) => {
    const result = await verifyNow(project, options, process.env);
    process.exitCode = result.passed ? 0 : 1;
    if (options.json) return printJson(result);
    print(`\`${result.command}\` ${describeCheck(result)}.`);
    if (result.passed) return;
    if (result.digest) print(result.digest);
    if (result.logPath) print(`Full log: ${result.logPath}`);
    if (result.droppedSecrets.length > 0) print(`Secrets withheld from the check: ${result.droppedSecrets.join(', ')}`);
  });
};
