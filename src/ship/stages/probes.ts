import { isMistake, type RuntimeError } from '../../check/errors/runtime-errors.ts';
import { requireStarted } from '../../check/result.ts';
import { type Home, reusingSite } from '../../check/reuse/reusing-site.ts';
import type { CheckSpec } from '../../check/spec.ts';
import { fenceAsData } from '../../output/fence.ts';
import { sanitize } from '../../output/sanitize.ts';
import { changedSinceArming } from '../../run/changes/read-changes.ts';
import { plural, REUSED } from '../../run/report/wording.ts';
import type { TestCounts } from '../../runners/counting/test-counts.ts';
import type { TestReport, TestRequest } from '../../runners/results/test-report.ts';
import { type ShipChecks, type ShipTest, specFor } from '../ship-checks.ts';
import { failureOf, type ShipSite } from './ship-site.ts';

/** Output beyond this cannot equal what a test expects. */
const MAX_STDOUT_BYTES = 1024 * 1024;

export interface ProbeResult {
  failure: string | null;
  runtimeErrors: RuntimeError[];
  counts?: TestCounts | null;
  tests?: TestReport | null;
  /** How it came to run less than all. */
  remark?: string;
}

/** One step of a stage. It can run at any site, which is how its errors are compared with those of HEAD. */
export interface Probe {
  stage: 'tests' | 'health' | 'verification';
  label: string;
  run(site: ShipSite): Promise<ProbeResult>;
}

export function ranNoTest(counts: TestCounts | null | undefined): boolean {
  return counts?.passed === 0 && counts.failed === 0;
}

function mismatchOf({ command, expect }: ShipTest, stdout: string, maxChars: number): string | null {
  const normalise = (text: string): string => text.replaceAll('\r\n', '\n').trim();
  if (expect === undefined || normalise(stdout) === normalise(expect)) return null;
  const printed = sanitize(normalise(stdout)).slice(0, maxChars);
  return `\`${command}\` should print ${JSON.stringify(expect)}, but printed\n${fenceAsData(printed)}`;
}

export function testProbe(checks: ShipChecks, test: ShipTest, tests: TestRequest): Probe {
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
      const onRestart = (): void => {
        chunks.length = 0;
        bytes = 0;
      };
      const options = { onStdout, onRestart, retries: checks.retries, keepsAllErrors: true, tests };
      const result = requireStarted(command, await site.run(specFor(checks, command), options));
      const stdout = bytes <= MAX_STDOUT_BYTES ? Buffer.concat(chunks).toString() : '(over 1 MiB of output)';
      const noTest = expect === undefined && ranNoTest(result.counts) ? `\`${command}\` ran no test` : null;
      const failure = failureOf(command, result, tests) ?? mismatchOf(test, stdout, checks.shell.maxChars) ?? noTest;
      return { failure, runtimeErrors: result.runtimeErrors, counts: result.counts };
    },
  };
}

interface Verification {
  home: Home;
  retries: number;
  tests: TestRequest;
  testsChanged: boolean;
}

/** A whole suite logs errors on purpose, so only signs of a mistake in the code count as runtime errors here. */
export function verificationProbe(check: CheckSpec, { home, retries, tests, testsChanged }: Verification): Probe {
  const { command } = check;
  const changed = (): string[] | null => changedSinceArming(home.project, null);
  const part = tests.only && `only the ${plural(tests.only.length, 'test file')} nearest the change`;
  return {
    stage: 'verification',
    label: command,
    async run(site) {
      const options = { retries, tests };
      const started =
        site.role === 'live' ? reusingSite(site, home).run(check, { ...options, changed }) : site.run(check, options);
      const result = requireStarted(command, await started);
      const failure = failureOf(command, result, tests);
      // The base's errors are read even when it is red, as it is before a bug fix, so that they do not count as new.
      const isRead = !failure || site.role === 'base';
      const runtimeErrors = isRead ? result.runtimeErrors.filter((error) => isMistake(error, testsChanged)) : [];
      return {
        failure,
        runtimeErrors,
        counts: result.counts,
        tests: result.report,
        remark: result.reused ? REUSED : part,
      };
    },
  };
}
