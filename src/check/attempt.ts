import type { ChildProcess } from 'node:child_process';
import fs from 'node:fs';
import { $, type Options } from 'zx/core';
import { createCollector } from '../output/collector.ts';
import type { Env } from '../project/paths.ts';
import { SECOND } from '../system/duration.ts';
import { type Ending, GRACE_MS, superviseGroup } from '../system/process/ladder.ts';
import { wrapCommand } from '../system/process/wrap-command.ts';
import { serviceRefusal } from './environment/pinned.ts';
import { scrubEnv } from './environment/scrub.ts';
import { withProgress } from './progress.ts';
import type { CheckResult } from './result.ts';
import type { CheckSpec } from './spec.ts';

export interface AttemptOptions {
  /** The environment to scrub; the process's own by default. */
  env?: Env;
  /** Turns the scrubbed environment into that of the place where the command runs. */
  adaptEnv?: (env: Env) => Env;
  /** Receives stdout alone, unredacted. Without it both streams share a pipe, which keeps their order. */
  onStdout?: (chunk: Buffer) => void;
  signal?: AbortSignal;
}

/** zx would otherwise keep all output in memory. */
class Discard extends Array<never> {
  override push(): number {
    return 0;
  }
}

function start(spec: CheckSpec, env: Env, source: Env, separateStderr: boolean): ChildProcess | string {
  if (!fs.statSync(spec.cwd, { throwIfNoEntry: false })?.isDirectory()) return `its directory ${spec.cwd} is gone`;
  const refusal = serviceRefusal(spec, source);
  if (refusal) return refusal;
  const backstopSeconds = Math.ceil((spec.timeoutMs + GRACE_MS) / SECOND) + 1;
  const { shell, script } = wrapCommand(spec.command, { backstopSeconds, searchPath: source.PATH, separateStderr });
  const started = $({
    // Every option that zx reads from a ZX_ variable is set here, so that none can change a verdict.
    shell,
    prefix: '',
    postfix: '',
    cwd: spec.cwd,
    preferLocal: false,
    detached: true,
    verbose: false,
    quiet: true,
    timeout: 0,
    env,
    nothrow: true,
    log: () => {},
    quote: (text: string) => text,
    // With a socket as stdin, bash would source ~/.bashrc and undo the scrub.
    stdio: ['ignore', 'pipe', 'pipe', 'pipe'],
    store: { stdout: new Discard(), stderr: new Discard(), stdall: new Discard() },
  } as Partial<Options>)`${script}`;
  return started.child ?? 'the shell did not start';
}

/** Runs a command once, with a scrubbed environment, and digests its output. Everything else calls it through a `Site`. */
export async function runAttempt(spec: CheckSpec, options: AttemptOptions): Promise<Omit<CheckResult, 'retriesUsed'>> {
  const { env: source = process.env, adaptEnv, onStdout, signal } = options;
  const { env, withheld } = scrubEnv(source, spec);
  const collector = createCollector({ env: source, cwd: spec.cwd, maxChars: spec.maxChars });
  const startedAt = process.uptime();
  const child = start(spec, adaptEnv?.(env) ?? env, source, onStdout !== undefined);
  let ending: Ending;
  if (typeof child === 'string') {
    ending = { kind: 'unstartable', cause: child };
  } else {
    child.stdout?.on('data', (chunk: Buffer) => {
      collector.write(chunk, 'stdout');
      onStdout?.(chunk);
    });
    child.stderr?.on('data', (chunk: Buffer) => collector.write(chunk, 'stderr'));
    ending = await withProgress(superviseGroup(child, spec.timeoutMs, signal));
  }
  const durationMs = Math.round((process.uptime() - startedAt) * SECOND);
  const passed = ending.kind === 'exit' && ending.code === 0;
  const output = collector.finish();
  const droppedSecrets = withheld.filter((name) => output.log.includes(name));
  return { passed, ending, durationMs, droppedSecrets, ...output };
}
