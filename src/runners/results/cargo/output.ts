import { MAX_MESSAGE_CHARS } from '../javascript/recording.ts';
import type { TestResult } from '../test-report.ts';

/** A test binary, or a crate's doctests, as cargo announces it. */
export interface Launch {
  /** Empty for doctests. */
  binary: string;
  hasFailed: boolean;
  /** It ended in another way than by failed tests. */
  hasCrashed: boolean;
  /** The last that it printed, with cargo's words on its end. */
  tail: string;
}

/** From the harness's `running 3 tests` to its totals. */
export interface Suite {
  /** The last one announced, which is the right one only if both streams share a pipe. */
  launch: Launch | undefined;
  outcomes: Map<string, TestResult['outcome']>;
  messages: Map<string, string>;
  /** Its totals came, and agree with the tests that were read. */
  isWhole: boolean;
}

export interface CargoOutput {
  launches: Launch[];
  suites: Suite[];
  /** By the name of the thread, for tests whose output is not captured. */
  panics: Map<string, string>;
  readHarness(line: string): void;
  readCargo(line: string): void;
}

const LAUNCH =
  /^ +(?:(?:Running|Executable) (?:[^`].* \((.+-[\da-f]{16})\)$|`(?:.*[ '])?(\/.+?-[\da-f]{16})[ '`])|Doc-tests \S+$)/;
const TEST = /test (\S+ - .*?\(line \d+\)|\S+)(?: - (?:should panic|compile fail|compile))? \.\.\. (ignored|FAILED$)?/;
const TOTALS = /^test result: \w+\. (\d+) passed; (\d+) failed; (\d+) ignored;/;

/** The binary that a line of cargo's announces: empty for doctests, undefined for any other line. */
export function announcedBinary(line: string): string | undefined {
  const match = line.includes('`') && /[ `/]rust(?:c|doc) /.test(line) ? null : LAUNCH.exec(line);
  return match ? (match[1] ?? match[2] ?? '') : undefined;
}

/** Of a long output, the start says what the test did and the end why it failed. */
function extend(messages: Map<string, string>, name: string, line: string): void {
  const text = `${messages.get(name) ?? ''}${line.slice(0, MAX_MESSAGE_CHARS / 2)}\n`;
  const isNewPanic = /^thread '.*panicked at /.test(line) && text.length > MAX_MESSAGE_CHARS / 2;
  if (isNewPanic) messages.set(name, `${line}\n`);
  else if (text.length < 2 * MAX_MESSAGE_CHARS) messages.set(name, text);
}

/** Reads lines without colours and line breaks. Where the streams share a pipe, each line goes to both readers. */
export function createCargoOutput(): CargoOutput {
  const [launches, suites]: [Launch[], Suite[]] = [[], []];
  const panics = new Map<string, string>();
  let suite: Suite | undefined;
  let expected = 0;
  /** The test whose captured output is being printed; empty between them, and undefined while tests run. */
  let section: string | undefined;
  let listed: string[] = [];
  let panicking: string | undefined;

  function agreesWith({ outcomes }: Suite, totals: number[]): boolean {
    const all = [...outcomes.values()];
    const failed = listed.filter((name) => outcomes.has(name));
    const skipped = all.filter((outcome) => outcome === 'skipped').length;
    const counts = [all.length - failed.length - skipped, failed.length, skipped];
    const hasOtherFailure = [...outcomes].some(([name, outcome]) => outcome === 'failed' && !failed.includes(name));
    return all.length === expected && counts.join() === totals.join() && !hasOtherFailure;
  }

  function readSuite(own: Suite, line: string): void {
    const totals = TOTALS.exec(line)?.slice(1).map(Number);
    // The closing list is the one place where a test's own output cannot come between a name and its outcome.
    if (totals && agreesWith(own, totals)) {
      for (const name of listed) if (own.outcomes.has(name)) own.outcomes.set(name, 'failed');
      own.isWhole = true;
      suite = undefined;
    } else if ((line === 'failures:' || line === 'successes:') && own.outcomes.size >= expected) {
      [section, listed] = [line === 'failures:' ? '' : 'successes', []];
    } else if (section === undefined) {
      const [, name, outcome] = TEST.exec(line) ?? [];
      if (name) own.outcomes.set(name, outcome === 'ignored' ? 'skipped' : outcome ? 'failed' : 'passed');
    } else if (section !== 'successes') {
      section = /^---- (.+) stdout ----$/.exec(line)?.[1] ?? section;
      if (section === '' && line.startsWith('    ')) listed.push(line.slice(4));
      else if (section !== '' && !line.startsWith('---- ')) extend(own.messages, section, line);
    }
  }

  return {
    launches,
    suites,
    panics,
    readHarness(line) {
      const count = /^running (\d+) tests?$/.exec(line)?.[1];
      const isQuoted = suite && section !== undefined;
      if (count && !isQuoted) {
        suite = { launch: launches.at(-1), outcomes: new Map(), messages: new Map(), isWhole: false };
        [expected, section, listed] = [Number(count), undefined, []];
        suites.push(suite);
      } else if (suite) readSuite(suite, line);
    },
    readCargo(line) {
      const binary = announcedBinary(line);
      if (binary !== undefined) launches.push({ binary, hasFailed: false, hasCrashed: false, tail: '' });
      const launch = launches.at(-1);
      if (!launch || binary !== undefined) return;
      launch.hasFailed ||= /^error: (?:doc)?test failed, to rerun pass /.test(line);
      launch.hasCrashed ||= launch.hasFailed && /^ +(?:process didn't exit|could not execute)/.test(line);
      launch.tail = `${launch.tail}${line}\n`.slice(-MAX_MESSAGE_CHARS / 2);
      const thread = /thread '(.+?)' (?:\(\d+\) )?panicked at /.exec(line)?.[1];
      if (thread) panics.delete(thread);
      panicking = thread ?? (/^(?:$|test |note: |FAILED$)/.test(line) ? undefined : panicking);
      if (panicking) extend(panics, panicking, line);
    },
  };
}
