import fs from 'node:fs';
import path from 'node:path';
import { STOP_TIME_MS } from '../../check/deadline.ts';
import { guardRefusal } from '../../check/guard-refusal.ts';
import { type CheckResult, describeEnding } from '../../check/result.ts';
import type { CheckSpec } from '../../check/spec.ts';
import { hiddenFailure } from '../../guard/hidden-failure.ts';
import { fenceAsData } from '../../output/fence.ts';
import type { Project } from '../../project/paths.ts';
import { programsOf } from '../../shell/required-programs.ts';
import { formatDuration, MINUTE } from '../../system/duration.ts';
import { UsageError } from '../../system/errors.ts';
import { findProgram, joinPaths } from '../../system/process/programs.ts';

const INSTALL_IT = 'Install it, or correct the command.';

/** Refuses a check that is destructive, cannot fail, cannot start, or could outlast the host's timeout. */
export function vetCheck(
  project: Project,
  check: CheckSpec,
  guardAllow: string[],
  retries: number,
  scriptsIn: string = check.cwd,
): void {
  const refusal = guardRefusal(project, check, guardAllow);
  if (refusal) throw new UsageError(`The verification command is refused: ${refusal}`);
  const hidden = hiddenFailure(check.command, scriptsIn);
  if (hidden) throw new UsageError(`The verification command hides its own failure: ${hidden}`);
  const longestMs = Math.floor(STOP_TIME_MS / (retries + 1) / MINUTE) * MINUTE;
  if (check.timeoutMs > longestMs) {
    throw new UsageError(
      `With this timeout and ${retries} retries a stop could outlast the host's 24h limit on hooks. Use a timeout of at most ${formatDuration(longestMs)}.`,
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
