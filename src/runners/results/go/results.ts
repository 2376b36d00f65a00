import path from 'node:path';
import { smallText } from '../../../system/lenient-files.ts';
import { MAX_MESSAGE_CHARS, type Outcome } from '../javascript/recording.ts';
import { type GoEvent, isEnding } from './events.ts';
import type { Packages, TestFile } from './packages.ts';

interface Test {
  titles: string[];
  file: TestFile | undefined;
  /** Kept apart from what it printed, which must not crowd out the errors. */
  logs: string;
  prints: string;
  hasFailedChild: boolean;
  isWaiting: boolean;
}

interface PackageRun {
  fileOf: Map<string, TestFile>;
  running: Map<string, Test>;
  results: Outcome[];
  /** What no test printed. */
  output: string;
  /** From the start of a panic, which ends the binary. */
  crash: string;
  /** The binary's own `FAIL`, which it prints once every test has run. */
  hasVerdict: boolean;
  hasOtherFault: boolean;
}

const PLACE = /^\s+(\S+\.go):(\d+)/gm;
const FROM_GO = /^(?:PASS\n|FAIL\s|ok {2}\t|coverage: |exit status 1\n)/;

const capped = (text: string, more: string): string => (text.length < MAX_MESSAGE_CHARS ? text + more : text);

function placesIn(message: string, file: TestFile | undefined): number[] {
  const isOwn = (name = ''): boolean => path.basename(name) === path.basename(file?.path ?? '');
  return Array.from(message.matchAll(PLACE)).flatMap(([, name, line]) => (isOwn(name) ? Number(line) : []));
}

function resultOf(test: Test, outcome: Outcome['outcome'], crash = ''): Outcome {
  const result = { file: test.file?.path ?? '', titles: test.titles, outcome };
  if (outcome !== 'failed') return result;
  const message = (test.logs + crash + test.prints).trimEnd();
  return { ...result, line: placesIn(message, test.file)[0], message };
}

/** Go prints a log and an error alike, so only the source tells whether a parent failed by itself too. */
function failedByItself({ logs, file }: Test): boolean {
  const source = (file && smallText(file.path)) ?? '';
  if (logs.length >= MAX_MESSAGE_CHARS || /\.Fail(?:Now)?\(\)/.test(source)) return true;
  const lines = source.split('\n');
  const plainLogs = placesIn(logs, file).filter((line) => /^\s*\w+\.Logf?\(/.test(lines[line - 1] ?? ''));
  return plainLogs.length < Array.from(logs.matchAll(PLACE)).length;
}

function readOutput(run: PackageRun, { kind, text, test: id }: GoEvent): void {
  const test = run.running.get(id);
  if (kind === 'progress' || kind === 'result') {
    // A test that goes on has only printed the words of a panic.
    if (!run.hasVerdict) run.crash = '';
  } else if (kind === 'log' && test) test.logs = capped(test.logs, text);
  else if (id === '' && FROM_GO.test(text)) run.hasVerdict ||= text === 'FAIL\n';
  else {
    // After the verdict only TestMain is at work, and what it prints may be why the package fails.
    run.hasOtherFault ||= run.hasVerdict || text === 'WARNING: DATA RACE\n';
    if (run.crash || /^(?:panic|fatal error): /.test(text)) run.crash = capped(run.crash, text);
    else if (test) test.prints = capped(test.prints, text);
    else run.output = (run.output + text).slice(-MAX_MESSAGE_CHARS);
  }
}

function readTest(run: PackageRun, event: GoEvent): void {
  const { action, test: id } = event;
  const [test, parent] = [run.running.get(id), run.running.get(event.parent)];
  if (action === 'run') {
    const titles = parent ? [...parent.titles, id.slice(event.parent.length + 1)] : [id];
    const file = parent ? parent.file : run.fileOf.get(id);
    run.running.set(id, { titles, file, logs: '', prints: '', hasFailedChild: false, isWaiting: false });
  } else if (test && isEnding(event)) {
    run.running.delete(id);
    const outcome = action === 'fail' ? 'failed' : action === 'pass' ? 'passed' : 'skipped';
    if (parent && outcome === 'failed') parent.hasFailedChild = true;
    if (!test.hasFailedChild || failedByItself(test)) run.results.push(resultOf(test, outcome));
  } else if (test) test.isWaiting = action === 'pause';
}

/** Adds the failures of a binary that did not reach its end. */
function blameEarlyEnd(run: PackageRun, files: TestFile[], buildOutput: string): void {
  const active = [...run.running].filter(([, { isWaiting }]) => !isWaiting);
  const innermost = active.flatMap(([id, test]) => (active.some(([other]) => other.startsWith(`${id}/`)) ? [] : test));
  const last = run.results.findLast(({ outcome }) => outcome === 'failed');
  // Go reports a test that panics as failed, and then prints the panic.
  if (last && /^panic: .*\[recovered/s.test(run.crash)) {
    const file = files.find((own) => own.path === last.file);
    last.message = `${last.message}\n${run.crash}`.trim();
    last.line = placesIn(run.crash, file)[0] ?? last.line;
  } else if (innermost.length > 0) {
    const cause = run.crash || 'The test binary exited during this test.\n';
    for (const test of innermost) run.results.push(resultOf(test, 'failed', cause));
  } else {
    const message = (buildOutput + run.crash + run.output).trimEnd();
    const file = files.find((own) => message.includes(`${path.basename(own.path)}:`)) ?? files[0];
    run.results.push({ file: file?.path ?? '', titles: [], outcome: 'failed', message });
  }
}

export interface GoResults {
  read(event: GoEvent): void;
  /** Every package that started ran all its tests, and failed for no other reason than they did. */
  isClean(): boolean;
}

export function createGoResults(packages: Packages, report: (outcome: Outcome) => void): GoResults {
  const runs = new Map<string, PackageRun>();
  const builds = new Map<string, string>();
  let isClean = true;

  function open(source: string): PackageRun {
    const files = packages.get(source) ?? [];
    const fileOf = new Map(files.flatMap((file) => file.tests.map((test) => [test, file] as const)));
    const text = { output: '', crash: '' };
    return { fileOf, running: new Map(), results: [], ...text, hasVerdict: false, hasOtherFault: false };
  }

  function close(run: PackageRun, { action, source, failedBuild = '' }: GoEvent): void {
    const isExplained = run.hasVerdict && !run.hasOtherFault && run.results.some((test) => test.outcome === 'failed');
    isClean &&= run.running.size === 0 && (action !== 'fail' || isExplained);
    const hasRaceInTest = run.hasVerdict && run.results.some((test) => test.message?.includes('race detected'));
    if (action === 'fail' && !isExplained && !hasRaceInTest) {
      blameEarlyEnd(run, packages.get(source) ?? [], builds.get(failedBuild) ?? '');
    }
    runs.delete(source);
    for (const result of run.results) report(result);
  }

  return {
    read(event) {
      const { action, source, text } = event;
      if (action === 'build-output') builds.set(source, capped(builds.get(source) ?? '', text));
      if (action === 'build-fail') isClean = false;
      if (action.startsWith('build-')) return;
      const run = runs.get(source) ?? open(source);
      runs.set(source, run);
      if (text) readOutput(run, event);
      else if (event.test) readTest(run, event);
      else if (isEnding(event)) close(run, event);
    },
    isClean: () => isClean && runs.size === 0,
  };
}
