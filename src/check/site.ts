import type { ChildProcess } from 'node:child_process';
import fs from 'node:fs';
import { $, type Options } from 'zx/core';
import { createCollector } from '../output/collector.ts';
import { digestFailures } from '../output/failures.ts';
import type { Env } from '../project/paths.ts';
import { failuresOf, type TestRequest } from '../runners/results/test-report.ts';
import { SECOND } from '../system/duration.ts';
import { type Ending, GRACE_MS, superviseGroup } from '../system/process/ladder.ts';
import { wrapCommand } from '../system/process/wrap-command.ts';
import { OutOfTime, timeLeftMs } from './deadline.ts';
import { serviceRefusal } from './environment/pinned.ts';
import { scrubEnv } from './environment/scrub.ts';
import { observeTests } from './observe-tests.ts';
import { withProgress } from './progress.ts';
import { type CheckResult, exitedZero } from './result.ts';
import type { CheckSpec } from './spec.ts';

export interface SiteOptions {
  /** Turns the scrubbed environment into that of the place where the command runs. */
  adaptEnv?: (env: Env) => Env;
  /** Receives stdout alone, unredacted. Without it both streams share a pipe, which keeps their order. */
  onStdout?: (chunk: Buffer) => void;
  signal?: AbortSignal;
  tests?: TestRequest;
  /** How often a failure is tried again. */
  retries?: number;
  /** Called before each new attempt, with the one that failed. */
  onRetry?(failed: CheckResult): void;
}

/** A place where checks run: the live tree, or a copy of some version (see `copy/copy-site.ts`). */
export interface Site {
  /** The top of the repository, or what stands for it. */
  top: string;
  /** The spec names the live tree, wherever it runs. Throws `OutOfTime` at the deadline. */
  run(spec: CheckSpec, options?: SiteOptions): Promise<CheckResult>;
}

export interface LiveTree {
  top: string;
  /** The environment to scrub; the process's own by default. */
  env?: Env;
  /** realcheck's own variables, which every command gets as they are. */
  marks?: Env;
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

type Attempt = Omit<CheckResult, 'retriesUsed'>;

/** Runs a command once, with a scrubbed environment, and digests its output. */
async function runAttempt(tree: LiveTree, spec: CheckSpec, options: SiteOptions): Promise<Attempt> {
  const { env: source = process.env, marks } = tree;
  const { adaptEnv, onStdout, signal, tests = {} } = options;
  const { env, withheld } = scrubEnv(source, spec);
  const collector = createCollector({ env: source, cwd: spec.cwd, maxChars: spec.maxChars });
  const supervise = async (observed: Env): Promise<Ending> => {
    const child = start(spec, observed, source, onStdout !== undefined);
    if (typeof child === 'string') return { kind: 'unstartable', cause: child };
    child.stdout?.on('data', (chunk: Buffer) => {
      collector.write(chunk, 'stdout');
      onStdout?.(chunk);
    });
    child.stderr?.on('data', (chunk: Buffer) => collector.write(chunk, 'stderr'));
    return withProgress(superviseGroup(child, spec.timeoutMs, signal));
  };
  const startedAt = process.uptime();
  const request = { ...tests, top: tree.top };
  const [ending, report] = await observeTests(request, spec, { ...(adaptEnv?.(env) ?? env), ...marks }, supervise);
  const durationMs = Math.round((process.uptime() - startedAt) * SECOND);
  const mayHaveTolerated = Boolean(tests.tolerated?.length) && (!report?.isComplete || failuresOf(report).length > 0);
  const passed = exitedZero({ ending }) && !tests.only && !mayHaveTolerated;
  const output = collector.finish();
  const digest = digestFailures({ ...output, report }, { maxChars: spec.maxChars, top: tree.top, env: collector.env });
  const droppedSecrets = withheld.filter((name) => output.log.includes(name));
  return { passed, ending, durationMs, droppedSecrets, report, ...output, digest };
}

async function runWithRetries(tree: LiveTree, spec: CheckSpec, options: SiteOptions = {}): Promise<CheckResult> {
  for (let retriesUsed = 0; ; retriesUsed++) {
    const timeoutMs = Math.min(spec.timeoutMs, timeLeftMs());
    if (timeoutMs === 0) throw new OutOfTime();
    const result = { ...(await runAttempt(tree, { ...spec, timeoutMs }, options)), retriesUsed };
    if (result.ending.kind === 'timeout' && timeoutMs < spec.timeoutMs) throw new OutOfTime();
    const isFinal = exitedZero(result) || result.ending.kind === 'unstartable' || options.signal?.aborted;
    if (isFinal || retriesUsed >= (options.retries ?? 0)) return result;
    options.onRetry?.(result);
  }
}

export function liveSite(tree: LiveTree): Site {
  return { top: tree.top, run: (spec, options) => runWithRetries(tree, spec, options) };
}
