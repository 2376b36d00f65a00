import type { EventEmitter } from 'node:events';
import fs from 'node:fs';
import { describeError } from './describe-error.ts';
import { removePreload } from './node-options.ts';
import { around, load } from './patch.ts';
import type { Program } from './program.ts';
import { type Outcome, type Recording, recordOnDemand } from './recording.ts';

interface Runnable {
  type?: string;
  title: string;
  file?: string;
  parent?: Suite;
  titlePath(): string[];
}

interface Suite extends EventEmitter {
  file?: string;
  suites: Suite[];
  tests: Runnable[];
  _bail?: boolean;
}

interface Mocha {
  files: string[];
  suite: Suite;
  options: { parallel?: boolean; failZero?: boolean };
  reporter(name: string): void;
  loadFilesAsync(...args: unknown[]): Promise<void>;
  runGlobalTeardown(...args: unknown[]): Promise<unknown>;
  run(done?: (failures: number) => void): EventEmitter & { _abort?: boolean };
}

const DECLARES_TESTS = /^\s*(?:describe|context|suite|it|specify|test)(?:\.\w+)?\s*\(/m;
const ROOT_HOOK = /^(?:before|after|beforeEach|afterEach|setup|teardown|suiteSetup|suiteTeardown)\s*\(/m;

/** All files share one process, so one that sets up globals or hooks serves the others. */
function mayServeOthers(file: string): boolean {
  const source = fs.readFileSync(file, 'utf8');
  return !DECLARES_TESTS.test(source) || ROOT_HOOK.test(source);
}

function select(recording: Recording, mocha: Mocha): void {
  const isSelected = ({ file }: { file?: string }): boolean => !file || recording.isSelected(file);
  mocha.files = mocha.files.filter((file) => recording.isSelected(file));
  mocha.suite.suites = mocha.suite.suites.filter(isSelected);
  mocha.suite.tests = mocha.suite.tests.filter(isSelected);
  mocha.options.failZero = false;
  // The user's reporter may write a file.
  mocha.reporter('spec');
}

function follow(recording: Recording, mocha: Mocha, runner: EventEmitter): void {
  const listener = (outcome: Outcome['outcome']) => (test: Runnable, error?: unknown) =>
    recording.guard(() => {
      const isTest = test.type === 'test';
      // Either leaves tests out without a word.
      if (outcome === 'failed' && (!isTest || mocha.suite._bail || test.parent?._bail)) recording.spoil();
      const message = error ? `${isTest ? '' : `${test.title}\n`}${describeError(error)}` : '';
      recording.add({ file: test.file ?? '', titles: isTest ? test.titlePath() : [], outcome, message });
    });
  // Ahead of the reporter, which rewrites errors.
  runner.prependListener('fail', listener('failed'));
  runner.on('pass', listener('passed')).on('pending', listener('skipped'));
}

export const mocha: Program = {
  entry: /^(.*\/mocha)\/(?:bin\/_?mocha(?:\.js)?|lib\/cli\/cli\.js)$/,
  runner: { name: 'mocha', oldestMajor: 9, newestMajor: 12 },
  attach(folder, packageFolder) {
    const main = ['cjs', 'js'].map((kind) => `${packageFolder}/lib/mocha.${kind}`).find(fs.existsSync);
    const prototype: Mocha = load(main ?? packageFolder).prototype;
    const record = recordOnDemand(folder, 'mocha');
    // Not before now: given options for Node, mocha starts itself again. A later instance is a test's own.
    let own: Mocha | undefined;
    const begin = (mocha: Mocha): Recording | null => {
      if (own && own !== mocha) return null;
      own = mocha;
      removePreload(process.env);
      try {
        return record();
      } catch {
        return null;
      }
    };

    around(prototype, 'loadFilesAsync', async (mocha, proceed, ...args) => {
      const recording = begin(mocha);
      if (!recording) return proceed(...args);
      recording.guard(() => {
        mocha.files = mocha.files.filter((file) => recording.isSelected(file) || mayServeOthers(file));
      });
      let loading = '';
      mocha.suite.on('pre-require', (_, file) => {
        loading = file;
      });
      return proceed(...args).catch((error) => {
        recording.guard(() =>
          recording.add({ file: loading, titles: [], outcome: 'failed', message: describeError(error) }),
        );
        throw error;
      });
    });

    around(prototype, 'run', (mocha, proceed, done) => {
      const recording = begin(mocha);
      if (!recording) return proceed(done);
      if (recording.isSelecting) recording.guard(() => select(recording, mocha));
      around(mocha, 'runGlobalTeardown', (_, tearDown, ...args) =>
        tearDown(...args).catch((error) => {
          recording.spoil();
          throw error;
        }),
      );
      let reported = 0;
      const runner = proceed((failures) => {
        if (runner._abort || failures !== reported) recording.spoil();
        done?.(recording.finish() ? 0 : failures);
      });
      runner.on('fail', () => reported++);
      follow(recording, mocha, runner);
      return runner;
    });
  },
};
