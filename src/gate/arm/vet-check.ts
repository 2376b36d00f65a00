import fs from 'node:fs';
import path from 'node:path';
import type { CheckResult } from '../../check/attempt.ts';
import { describeEnding } from '../../check/result.ts';
import type { CheckSpec } from '../../check/spec.ts';
import { hiddenFailure } from '../../guard/hidden-failure.ts';
import { STOP_HOOK_TIMEOUT_MS } from '../../hosts/stop-timeout.ts';
import { fenceAsData } from '../../output/fence.ts';
import type { Project } from '../../project/paths.ts';
import { programsOf } from '../../shell/programs.ts';
import { formatDuration, MINUTE } from '../../system/duration.ts';
import { UsageError } from '../../system/errors.ts';
import { findProgram, joinPaths } from '../../system/process/programs.ts';
import { guardRefusal } from '../audited-check.ts';

/** Beyond the check's own attempts, one stop can replay it twice, prove it twice and ship with it twice. */
const EXTRA_RUNS = 6;
const INSTALL_IT = 'Install it, or correct the command.';

/** The longest timeout with which one stop still fits in the host's own. */
export function longestTimeout(retries: number): number {
  const runs = 2 * (retries + 1) + EXTRA_RUNS;
  return Math.floor((STOP_HOOK_TIMEOUT_MS - 10 * MINUTE) / runs / MINUTE) * MINUTE;
}

/** Refuses a check that is destructive, cannot fail, cannot start, or could outlast the host's timeout. */
export function vetCheck(project: Project, check: CheckSpec, guardAllow: string[], retries: number): void {
  const refusal = guardRefusal(project, check, guardAllow);
  if (refusal) throw new UsageError(`The verification command is refused: ${refusal}`);
  const hidden = hiddenFailure(check.command, check.cwd);
  if (hidden) throw new UsageError(`The verification command hides its own failure: ${hidden}`);
  if (check.timeoutMs > longestTimeout(retries)) {
    const longest = formatDuration(longestTimeout(retries));
    throw new UsageError(
      `With this timeout and ${retries} retries a stop could outlast the host's 24h limit on hooks. Use a timeout of at most ${longest}.`,
    );
  }
  const searchPath = joinPaths(check.toolchain.PATH, path.dirname(process.execPath));
  const missing = programsOf(check.command).find((program) =>
    program.includes('/') ? !fs.existsSync(path.resolve(check.cwd, program)) : !findProgram(program, searchPath),
  );
  if (missing) throw new UsageError(`The verification command needs ${missing}, which was not found. ${INSTALL_IT}`);
}

const NO_RUNNER = /^(?:\S*python[\d.]*: No module named \w+|npm (?:error|ERR!) Missing script: .*)$/m;

/** A red baseline is fine, but not one that shows the runner itself to be missing. */
export function refuseMissingRunner({ ending, digest, counts }: CheckResult): void {
  const notFound =
    ending.kind === 'exit' &&
    (ending.code === 126 || ending.code === 127 || (ending.code !== 0 && NO_RUNNER.test(digest)));
  if (ending.kind !== 'unstartable' && (!notFound || counts)) return;
  throw new UsageError(
    `The verification command's runner is missing: it ${describeEnding(ending)}.\n${fenceAsData(digest)}\n${INSTALL_IT} If the agent is to write it, add --no-baseline.`,
  );
}
