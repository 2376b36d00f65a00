import path from 'node:path';
import { type CheckResult, exitedZero } from '../../check/result.ts';
import type { CheckSpec } from '../../check/spec.ts';
import { isTestFile } from '../../languages/file-kinds.ts';
import { listFiles } from '../../modules/modules.ts';
import { tolerable } from '../../run/known-failures.ts';
import { NO_TEST_PROGRAM } from '../../runners/no-test-programs.ts';
import { failuresOf, type TestRequest } from '../../runners/results/test-report.ts';
import { TEST_COMMANDS } from '../../runners/runners.ts';
import { reachedCommands } from '../../shell/reached-commands.ts';

const MOST_ROUNDS = 10;

/** Whether the command goes on to another runner, or may do so in a project with tests that no runner reported. */
export function mayHideTests(
  { report }: Pick<CheckResult, 'report'>,
  { command, cwd }: CheckSpec,
  top: string,
): boolean {
  const commands = reachedCommands(command, cwd);
  const parents = new Set(commands.map(({ parent }) => parent));
  const leaves = commands.filter((each) => !parents.has(each));
  const calls = leaves.map(({ program, words }) => `${[program, ...words.slice(1)].join(' ')} `);
  const runners = calls.filter((call) => TEST_COMMANDS.some((start) => call.startsWith(`${start} `)));
  // A second runner may run the same files, in another time zone or with other features.
  if (runners.length > 1) return true;
  if (runners.length === 1 && calls.every((call) => runners.includes(call) || NO_TEST_PROGRAM.test(call))) return false;
  const reported = new Set(report?.tests.map(({ file }) => file));
  const isUnreported = (file: string): boolean => isTestFile(path.posix.basename(file)) && !reported.has(file);
  return listFiles(top, { untracked: true }).some(isUnreported);
}

/**
 * A red baseline with every old failure in its report. In `vitest && pytest` the first runner's failures hide the
 * second's, so the check runs again with those tolerated, until it shows no more.
 */
export async function surveyFailures(
  first: CheckResult,
  check: CheckSpec,
  top: string,
  runAgain: (tests: TestRequest) => Promise<CheckResult>,
): Promise<CheckResult> {
  let last = first;
  let seen = 0;
  for (let round = 0; round < MOST_ROUNDS && !exitedZero(last) && last.report?.canSelect; round++) {
    const tolerated = tolerable(failuresOf(last.report), { allowKnownFailures: true, mustPass: [] });
    if (tolerated.length <= seen || !mayHideTests(last, check, top)) break;
    seen = tolerated.length;
    const next = await runAgain({ tolerated });
    if ((next.report?.tests.length ?? 0) <= last.report.tests.length) break;
    last = next;
  }
  return { ...first, report: last.report, counts: last.counts, durationMs: last.durationMs };
}
