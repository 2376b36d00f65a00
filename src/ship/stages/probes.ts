import type { CheckOptions, CheckResult } from '../../check/run-check.ts';
import type { CheckSpec } from '../../check/spec.ts';
import type { TestCounts } from '../../output/counts.ts';
import { fenceAsData } from '../../output/fence.ts';
import { sanitize } from '../../output/sanitize.ts';
import { type Plan, type PlannedTest, specFor } from '../plan.ts';
import { isMistake, type RuntimeError, relativeTo, watchNode } from './runtime-errors.ts';
import { failureOf, type Site } from './site.ts';

/** Output beyond this cannot equal what a test expects. */
const MAX_STDOUT_BYTES = 1024 * 1024;

export interface Outcome {
  failure: string | null;
  runtimeErrors: RuntimeError[];
  counts?: TestCounts | null;
}

/** One step of a stage. It can run at any site, which is how its errors are compared with those of HEAD. */
export interface Probe {
  stage: 'tests' | 'health' | 'verification';
  label: string;
  run(site: Site): Promise<Outcome>;
}

export async function runWatched(
  site: Site,
  spec: CheckSpec,
  options: CheckOptions = {},
): Promise<[CheckResult, RuntimeError[]]> {
  const { NODE_OPTIONS, REALCHECK_NODE_OPTIONS } = process.env;
  const passed = spec.passEnv.includes('NODE_OPTIONS') ? (NODE_OPTIONS ?? REALCHECK_NODE_OPTIONS) : undefined;
  const [result, errors] = await watchNode(passed ?? '', (extraEnv) => site.run(spec, { ...options, extraEnv }));
  return [result, errors.map((error) => relativeTo(site.top, error))];
}

export function ranNoTest(counts: TestCounts | null | undefined): boolean {
  return counts?.passed === 0 && counts.failed === 0;
}

function mismatchOf({ command, expect }: PlannedTest, stdout: string, maxChars: number): string | null {
  const normalise = (text: string): string => text.replaceAll('\r\n', '\n').trim();
  if (expect === undefined || normalise(stdout) === normalise(expect)) return null;
  const printed = sanitize(normalise(stdout)).slice(0, maxChars);
  return `\`${command}\` should print ${JSON.stringify(expect)}, but printed\n${fenceAsData(printed)}`;
}

export function testProbe(plan: Plan, test: PlannedTest): Probe {
  const { command, expect } = test;
  return {
    stage: 'tests',
    label: `${test.label}: ${command}`,
    async run(site) {
      const chunks: Buffer[] = [];
      let bytes = 0;
      const onStdout = (chunk: Buffer): void => {
        bytes += chunk.length;
        if (bytes <= MAX_STDOUT_BYTES) chunks.push(chunk);
      };
      const [result, runtimeErrors] = await runWatched(site, specFor(plan, command), { onStdout });
      const stdout = bytes <= MAX_STDOUT_BYTES ? Buffer.concat(chunks).toString() : '(over 1 MiB of output)';
      const noTest = expect === undefined && ranNoTest(result.counts) ? `\`${command}\` ran no test` : null;
      const failure = failureOf(command, result) ?? mismatchOf(test, stdout, plan.shell.maxChars) ?? noTest;
      return { failure, runtimeErrors, counts: result.counts };
    },
  };
}

/** A whole suite logs errors on purpose, so only signs of a mistake in the code count as runtime errors here. */
export function verificationProbe(check: CheckSpec, testsChanged: boolean): Probe {
  return {
    stage: 'verification',
    label: check.command,
    async run(site) {
      const [result, errors] = await runWatched(site, check);
      const runtimeErrors = result.passed ? errors.filter((error) => isMistake(error, testsChanged)) : [];
      return { failure: failureOf(check.command, result), runtimeErrors, counts: result.counts };
    },
  };
}
