import fs from 'node:fs';
import path from 'node:path';
import { removePreload } from './node-options.ts';
import { around, load } from './patch.ts';
import type { Program } from './program.ts';
import { type Recording, recordOnDemand, type SnapshotSettings } from './recording.ts';

interface TaskError {
  name?: string;
  message?: string;
  stack?: string;
  diff?: string;
  /** The stack, mapped to the source. */
  stacks?: { method: string; file: string; line: number; column: number }[];
  VITEST_TEST_PATH?: string;
}

interface Task {
  name: string;
  mode: string;
  fails?: boolean;
  tasks?: Task[];
  result?: { state: string; errors?: TaskError[] };
}

interface Config {
  coverage: { enabled: boolean; reportOnFailure: boolean };
  snapshotOptions: SnapshotSettings;
  bail?: number;
  shard?: unknown;
  passWithNoTests?: boolean;
  dangerouslyIgnoreUnhandledErrors?: boolean;
}

/** Before version 3, a project and a path. */
type Specification = { moduleId?: string; 1: string };

interface Vitest {
  config: Config;
  projects: { config: Config }[];
  reporters: object[];
  isCancelling: boolean;
  state: { getFiles(): (Task & { filepath: string })[]; getUnhandledErrors(): TaskError[] };
  start(...args: unknown[]): Promise<unknown>;
  runFiles(specifications: Specification[], ...rest: unknown[]): Promise<unknown>;
  report(event: string, ...args: unknown[]): Promise<void>;
}

function describeTaskError(error: TaskError): string {
  const { name = 'Error', message = String(error), diff, stack = '', stacks } = error;
  const frames = stacks?.length
    ? stacks.map(({ method, file, line, column }) => `    at ${method || '<anonymous>'} (${file}:${line}:${column})`)
    : stack.split('\n').filter((line) => /^\s+at /.test(line));
  return [`${name}: ${message}`, ...(diff ? [diff] : []), ...frames].join('\n');
}

function addTask(recording: Recording, file: string, task: Task, titles: string[], isInFailedSuite: boolean): void {
  const { state = task.mode, errors = [] } = task.result ?? {};
  const message = errors.map(describeTaskError).join('\n');
  if (task.tasks) {
    const hasFailed = state === 'fail' && errors.length > 0;
    if (hasFailed) recording.add({ file, titles: [], outcome: 'failed', message });
    const skipsAll = isInFailedSuite || hasFailed || task.mode === 'skip' || task.mode === 'todo';
    for (const child of task.tasks) addTask(recording, file, child, [...titles, child.name], skipsAll);
  } else if (state === 'fail') recording.add({ file, titles, outcome: 'failed', message });
  else if (state === 'pass') recording.add({ file, titles, outcome: task.fails ? 'skipped' : 'passed' });
  else if (state === 'skip' || state === 'todo' || isInFailedSuite) recording.add({ file, titles, outcome: 'skipped' });
  else recording.spoil();
}

function addResults(recording: Recording, { state, config, isCancelling }: Vitest): void {
  const files = state.getFiles();
  for (const file of files) addTask(recording, file.filepath, file, [], false);
  const strayErrors = config.dangerouslyIgnoreUnhandledErrors ? [] : state.getUnhandledErrors();
  for (const error of strayErrors) {
    recording.add({
      file: error.VITEST_TEST_PATH ?? '',
      titles: [],
      outcome: 'failed',
      message: describeTaskError(error),
    });
  }
  const mayHaveBailed = config.bail && files.some(({ result }) => result?.state === 'fail');
  if (strayErrors.length > 0 || isCancelling || mayHaveBailed) recording.spoil();
}

function follow(recording: Recording, vitest: Vitest): void {
  if (recording.isSelecting) {
    for (const { config } of [vitest, ...vitest.projects]) {
      config.coverage.enabled = false;
      recording.freezeSnapshots(config.snapshotOptions);
    }
    vitest.config.passWithNoTests = true;
    // The others may write files.
    vitest.reporters = vitest.reporters.filter((reporter) => 'reportSummary' in reporter);
    around(vitest, 'runFiles', (_, proceed, specifications, ...rest) =>
      proceed(
        specifications.filter((one) => recording.isSelected(one.moduleId ?? one[1])),
        ...rest,
      ),
    );
  }
  // After a failure vitest would not look at its thresholds.
  if (recording.isTolerating) vitest.config.coverage.reportOnFailure = true;
  let isFinished = false;
  around(vitest, 'report', async (_, proceed, event, ...args) => {
    if (isFinished || (event !== 'onTestRunEnd' && event !== 'onFinished')) return proceed(event, ...args);
    isFinished = true;
    // The tests have set the exit code by now. Reporters and thresholds come next, and may set it again.
    const codeOfTests = process.exitCode;
    process.exitCode = undefined;
    try {
      // Printing an error maps its stack to the source.
      await proceed(event, ...args);
    } catch (error) {
      recording.spoil();
      throw error;
    } finally {
      if (process.exitCode) recording.spoil();
      recording.guard(() => addResults(recording, vitest));
      if (!recording.finish()) process.exitCode ||= codeOfTests;
    }
  });
}

/** Versions 1 and 2 export no class. Their plugin makes an instance, which is caught at its first assignment. */
function prototypeMadeBy(makePlugin: () => Promise<unknown>): Vitest {
  let instance: unknown;
  Object.defineProperty(Object.prototype, 'mode', {
    configurable: true,
    set() {
      instance = this;
      throw new Error('Only the prototype is needed');
    },
  });
  makePlugin().catch(() => {});
  Reflect.deleteProperty(Object.prototype, 'mode');
  return Object.getPrototypeOf(instance);
}

/** The class is exported only by a chunk with a hash in its name. */
async function findPrototype(packageFolder: string): Promise<Vitest> {
  const chunks = ['chunks', 'vendor']
    .map((name) => path.join(packageFolder, 'dist', name))
    .filter(fs.existsSync)
    .flatMap((folder) => fs.readdirSync(folder).map((name) => path.join(folder, name)))
    .filter((file) => /[\\/](?:cli-api|vendor[\\/]node)\.[\w-]+\.js$/.test(file));
  for (const chunk of chunks) {
    const exported: { (): Promise<unknown>; name: string; prototype: Vitest }[] = Object.values(
      await import(load('node:url').pathToFileURL(chunk).href),
    );
    const found = exported.find((value) => value?.name === 'Vitest');
    if (found) return found.prototype;
    const makePlugin = exported.find((value) => value?.name === 'VitestPlugin');
    if (makePlugin) return prototypeMadeBy(makePlugin);
  }
  throw new Error('No Vitest class');
}

export const vitest: Program = {
  entry: /^(.*\/vitest)\/(?:vitest\.mjs|dist\/cli\.js)$/,
  runner: { name: 'vitest', oldestMajor: 1, newestMajor: 5 },
  async attach(folder, packageFolder) {
    removePreload(process.env);
    const record = recordOnDemand(folder, 'vitest');
    let isTaken = false;
    around(await findPrototype(packageFolder), 'start', (vitest, proceed, ...args) => {
      try {
        // Shards are cut after selection, so a file would move to another.
        const recording = isTaken ? null : record(!vitest.config.shard);
        isTaken = true;
        recording?.guard(() => follow(recording, vitest));
      } catch {
        // Vitest runs as it would have.
      }
      return proceed(...args);
    });
  },
};
