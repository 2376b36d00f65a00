import type { ChildProcess } from 'node:child_process';
import fs from 'node:fs';
import { $, type Options } from 'zx/core';
import { withPythonHook, writePythonHook } from '../checkout/environment.ts';
import { borrowedSourceRefusal, borrowerAt } from '../checkout/other-worktrees.ts';
import { createCollector } from '../output/collector.ts';
import { digestFailures } from '../output/failures.ts';
import type { Env } from '../project/paths.ts';
import { defaultsPythonPath } from '../runners/results/pytest.ts';
import { among, beyond, countsOf, failuresOf, type TestId, type TestRequest } from '../runners/results/test-report.ts';
import { replayedPackages, withoutTaskCaches } from '../runners/task-caches.ts';
import { SECOND } from '../system/duration.ts';
import { type Ending, GRACE_MS, superviseGroup } from '../system/process/ladder.ts';
import { wrapCommand } from '../system/process/wrap-command.ts';
import { withScratch } from '../system/scratch.ts';
import { OutOfTime, timeLeftMs } from './deadline.ts';
import { serviceRefusal } from './environment/pinned.ts';
import { scrubEnv } from './environment/scrub.ts';
import { readRuntimeErrors, watchingErrors } from './errors/runtime-errors.ts';
import { maskNames } from './mask-names.ts';
import { observeTests } from './observe-tests.ts';
import { withProgress } from './progress.ts';
import { inTurn, turnMark } from './queue.ts';
import { type CheckResult, exitedZero } from './result.ts';
import type { CheckSpec } from './spec.ts';
import { mayBeStale } from './stale-tasks.ts';

export interface SiteOptions {
  /** Turns the scrubbed environment into that of the place where the command runs. */
  adaptEnv?: (env: Env) => Env;
  /** Receives stdout alone, unredacted. Without it both streams share a pipe, which keeps their order. */
  onStdout?: (chunk: Buffer) => void;
  signal?: AbortSignal;
  tests?: TestRequest;
  /** It is no suite, like a parser or a commit: it waits for no other check, and nothing is loaded into it. */
  isPlain?: boolean;
  /** Keeps every runtime error, not only those that look like mistakes. */
  keepsAllErrors?: boolean;
  /** The changed files, from the top. Without them, no task that a cache replayed is trusted. */
  changed?(): string[] | null;
  /** A failure too runs again if a cache replayed a task, so that its report can be complete. */
  needsEveryTest?: boolean;
  /** Called before the command starts again, for whatever reason. */
  onRestart?(): void;
  /** Failures that the digest lists last. It leaves out the tolerated ones. */
  older?: TestId[];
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

interface AttemptOptions extends SiteOptions {
  /** Private, and for this attempt alone. */
  folder: string;
  usesCaches: boolean;
}

/** Runs a command once, with a scrubbed environment, and digests its output. */
async function runAttempt(tree: LiveTree, spec: CheckSpec, options: AttemptOptions): Promise<Attempt> {
  const { env: source = process.env, marks } = tree;
  const { adaptEnv, onStdout, signal, tests = {}, older = [], folder, isPlain } = options;
  const { env, withheld } = scrubEnv(source, spec);
  const collector = createCollector({ env: source, cwd: spec.cwd, maxChars: spec.maxChars });
  const borrower = isPlain ? null : borrowerAt(spec.cwd, env);
  const refusal = borrower && borrowedSourceRefusal(borrower, spec.cwd, env);
  const supervise = async (observed: Env): Promise<Ending> => {
    if (signal?.aborted) return { kind: 'aborted' };
    const child = refusal ?? start(spec, observed, source, onStdout !== undefined);
    if (typeof child === 'string') return { kind: 'unstartable', cause: child };
    child.stdout?.on('data', (chunk: Buffer) => {
      collector.write(chunk, 'stdout');
      onStdout?.(chunk);
    });
    child.stderr?.on('data', (chunk: Buffer) => collector.write(chunk, 'stderr'));
    return withProgress(superviseGroup(child, spec.timeoutMs, signal));
  };
  const startedAt = process.uptime();
  // A project that gives PYTHONPATH a default names its own source there, and would lose that to the hook.
  const movesImports = borrower && (env.PYTHONPATH || !defaultsPythonPath({ ...spec, top: tree.top, folder }));
  if (movesImports) writePythonHook(folder, borrower.top, borrower.lenders);
  const placed = movesImports ? withPythonHook(folder, env) : env;
  const own = {
    ...(adaptEnv?.(placed) ?? placed),
    ...marks,
    ...turnMark(),
    ...(!options.usesCaches && withoutTaskCaches(folder)),
  };
  const [ending, reported] = isPlain
    ? [await supervise(own), null]
    : await observeTests({ ...tests, top: tree.top, folder }, spec, watchingErrors(own, folder), supervise);
  const durationMs = Math.round((process.uptime() - startedAt) * SECOND);
  const output = collector.finish();
  const replayed = isPlain ? [] : replayedPackages(output.log);
  // The tests of a replayed task are missing from the report, but not lost.
  const report = reported && {
    ...maskNames(reported, collector.env),
    isComplete: reported.isComplete && replayed.length === 0,
  };
  const reading = { top: tree.top, env: collector.env, keepsAll: options.keepsAllErrors === true };
  const runtimeErrors = await readRuntimeErrors(folder, reading);
  const mayHaveTolerated = Boolean(tests.tolerated?.length) && (!report?.isComplete || failuresOf(report).length > 0);
  const passed = exitedZero({ ending }) && !tests.only && !mayHaveTolerated;
  // A failure that the runner cannot tolerate must be fixed, so it is shown.
  const failures = beyond(failuresOf(report), (report?.canSelect && tests.tolerated) || []);
  const shown = { maxChars: spec.maxChars, top: tree.top, env: collector.env };
  const digest = digestFailures({ ...output, report }, shown, [...beyond(failures, older), ...among(failures, older)]);
  const droppedSecrets = withheld.filter((name) => output.log.includes(name));
  return {
    passed,
    ending,
    durationMs,
    droppedSecrets,
    report,
    replayed,
    runtimeErrors,
    ...output,
    counts: output.counts ?? countsOf(report),
    digest,
  };
}

/** Within the deadline, and once more without the task caches if they may have replayed a stale pass. */
async function runPastCaches(tree: LiveTree, spec: CheckSpec, options: SiteOptions): Promise<Attempt> {
  const attempt = async (usesCaches: boolean): Promise<Attempt> => {
    const timeoutMs = Math.min(spec.timeoutMs, timeLeftMs());
    if (timeoutMs === 0) throw new OutOfTime();
    const result = await withScratch((folder) =>
      runAttempt(tree, { ...spec, timeoutMs }, { ...options, folder, usesCaches }),
    );
    if (result.ending.kind === 'timeout' && timeoutMs < spec.timeoutMs) throw new OutOfTime();
    return result;
  };
  // A cache would keep the exit 0 of a partial or tolerant run, and replay it as a pass of the whole task.
  if (options.tests?.only || options.tests?.tolerated?.length) return attempt(false);
  const first = await attempt(true);
  const isInDoubt = exitedZero(first)
    ? mayBeStale(first.replayed, spec.cwd, options.changed)
    : Boolean(options.needsEveryTest && first.replayed.length > 0);
  if (!isInDoubt) return first;
  options.onRestart?.();
  return attempt(false);
}

async function runWithRetries(tree: LiveTree, spec: CheckSpec, options: SiteOptions): Promise<CheckResult> {
  for (let retriesUsed = 0; ; retriesUsed++) {
    const result = { ...(await runPastCaches(tree, spec, options)), retriesUsed };
    const isFinal = exitedZero(result) || result.ending.kind === 'unstartable' || options.signal?.aborted;
    if (isFinal || retriesUsed >= (options.retries ?? 0)) return result;
    options.onRetry?.(result);
    options.onRestart?.();
  }
}

export function liveSite(tree: LiveTree): Site {
  const run: Site['run'] = (spec, options = {}) => {
    const work = (): Promise<CheckResult> => runWithRetries(tree, spec, options);
    return options.isPlain ? work() : inTurn(spec, options.signal, work);
  };
  return { top: tree.top, run };
}
