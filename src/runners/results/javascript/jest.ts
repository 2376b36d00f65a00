import { removePreload } from './node-options.ts';
import { around, load } from './patch.ts';
import type { Program } from './program.ts';
import { type Recording, readRequest, recordOnDemand, type SnapshotSettings } from './recording.ts';

interface FileResult {
  testFilePath: string;
  testExecError?: { message?: string };
  failureMessage?: string | null;
  testResults: {
    ancestorTitles: string[];
    title: string;
    status: string;
    failing?: boolean;
    failureMessages: string[];
  }[];
}

interface Totals {
  success: boolean;
  wasInterrupted: boolean;
  snapshot: { failure: boolean };
}

interface Scheduler {
  _dispatcher: { hasErrors(): boolean };
  addReporter(reporter: object): void;
  scheduleTests(tests: { path: string }[], watcher: unknown): Promise<Totals>;
}

interface ConfigReader {
  readConfigs(...args: unknown[]): Promise<{ globalConfig: SnapshotSettings }>;
}

/** Under these a partial run trips no threshold and writes no report. */
const PARTIAL_RUN = {
  collectCoverage: false,
  reporters: [['default', {}]],
  outputFile: undefined,
  testResultsProcessor: undefined,
};

function addFile(recording: Recording, result: FileResult): void {
  const { testFilePath: file, testExecError, testResults } = result;
  for (const { ancestorTitles, title, status, failing, failureMessages } of testResults) {
    const outcome = status === 'failed' ? status : status === 'passed' && !failing ? status : 'skipped';
    recording.add({ file, titles: [...ancestorTitles, title], outcome, message: failureMessages.join('\n') });
  }
  if (!testExecError) return;
  recording.add({ file, titles: [], outcome: 'failed', message: result.failureMessage ?? testExecError.message });
  if (/\bjest worker\b/i.test(testExecError.message ?? '')) recording.spoil();
}

function follow(prototype: Scheduler, record: () => Recording): void {
  let isTaken = false;
  around(prototype, 'scheduleTests', async (scheduler, proceed, tests, watcher) => {
    if (isTaken) return proceed(tests, watcher);
    isTaken = true;
    const recording = record();
    const selected = tests.filter((test) => recording.isSelected(test.path));
    let filesLeft = selected.length;
    scheduler.addReporter({
      onTestResult(_: unknown, result: FileResult) {
        filesLeft--;
        recording.guard(() => addFile(recording, result));
      },
      onRunStart() {},
      onRunComplete() {},
      getLastError() {},
    });
    // With `--bail`, jest exits without returning.
    const totals = await proceed(selected, watcher);
    recording.guard(() => {
      // A coverage threshold is a reporter's error.
      if (filesLeft > 0 || totals.wasInterrupted || totals.snapshot.failure || scheduler._dispatcher.hasErrors()) {
        recording.spoil();
      }
      if (recording.finish()) totals.success = true;
    });
    return totals;
  });
}

function afterConfig(reader: ConfigReader, coreFolder: string, isSelecting: boolean, record: () => Recording): void {
  let isTaken = false;
  around(reader, 'readConfigs', async (_, proceed, ...args) => {
    const configs = await proceed(...args);
    if (isTaken) return configs;
    isTaken = true;
    try {
      // The scheduler's class is not exported, so one is made for its prototype.
      const quiet = { ...configs.globalConfig, ...PARTIAL_RUN, reporters: [], notify: false };
      const scheduler = await load(coreFolder).createTestScheduler(quiet, {}, {});
      follow(Object.getPrototypeOf(scheduler), record);
      if (!isSelecting) return configs;
      const globalConfig = { ...configs.globalConfig, ...PARTIAL_RUN };
      if (globalConfig.updateSnapshot !== 'none') record().freezeSnapshots(globalConfig);
      return { ...configs, globalConfig };
    } catch {
      // Jest runs as it would have.
    }
    return configs;
  });
}

interface Loader {
  _load(request: string, parent: { filename: string }, ...rest: unknown[]): unknown;
}

export const jest: Program = {
  entry: /^(.*\/jest(?:-cli)?)\/bin\/jest\.js$/,
  runner: { name: 'jest', oldestMajor: 27, newestMajor: 30 },
  attach(folder) {
    removePreload(process.env);
    const record = recordOnDemand(folder, 'jest');
    const isSelecting = Boolean(readRequest(folder).only);
    // Waiting for jest to load its own parts finds the right copies, whatever the layout of node_modules.
    let isPatched = false;
    around(load('node:module') as Loader, '_load', (_, proceed, request, parent, ...rest) => {
      const loaded = proceed(request, parent, ...rest);
      if (isPatched || request !== 'jest-config' || !/@jest[\\/]core[\\/]/.test(parent.filename)) return loaded;
      isPatched = true;
      try {
        afterConfig(
          loaded as ConfigReader,
          parent.filename.replace(/(@jest[\\/]core)[\\/]build[\\/].*/, '$1'),
          isSelecting,
          record,
        );
      } catch {
        record(false);
      }
      return loaded;
    });
  },
};
