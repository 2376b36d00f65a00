import { isSummary } from '../runners/counting/counter.ts';
import { failuresOf, type TestReport } from '../runners/results/test-report.ts';
import { anyOf } from '../system/patterns.ts';
import { clean } from './clean.ts';
import { excerpt } from './excerpt.ts';
import { isWrapping } from './ranking/cause.ts';
import { type Kind, namesPlace, type Sign, signOf } from './ranking/signs.ts';
import { splitTasks, type TaskLine } from './ranking/tasks.ts';

/** Beyond these, the failures alone fill any digest. */
const FAILURES_READ = 200;
/** For output that may or may not be about a failure. */
const DOUBTFUL_CHARS = 300;
const ALARMS = new Set<Kind>(['failure', 'error', 'finding']);
const QUIET = new Set<Kind>(['plain', 'place']);
/** What an interpreter says of a program that goes on. */
const RUNTIME_WARNING = /[a-z]Warning\b|[Dd]eprecat|warnings\.warn|--trace-warnings/;
const TASK_ENDING = /^(?:Done|Failed)$/;
/** What runners print around their results. */
const FRAMING = anyOf(
  /^[\W_]*(?:Failed (?:Tests|Suites) \d+|failing tests|failures|FAILURES|ERRORS|FAIL|short test summary info|test session starts)[\W_]*$/,
  /^(?:[#ℹ] [a-z_]+ [\d.]+$|1\.\.\d|(?:Test Files|Test Suites:|Snapshots:|Time:|Start at|Duration) |Ran all test suites|exit status \d)/,
  /^(?:FAIL\t|error: (?:test failed, to rerun|\d+ targets? failed)|note: run with `RUST_BACKTRACE|⎯|❯ .* \(\d+ tests? \| |test at |E(?: {3}|$))/,
  /^\[(?:INFO\]|ERROR\](?:$| (?:Tests run:|Failures:|Errors:| {2}[\w$]+[.>]|Failed to execute goal \S+(?:surefire|failsafe)|Please refer|See |-> |To see |Re-run |For more |\[Help |After correcting| {2}mvn )))/,
  /^(?:FAILURE: Build failed|BUILD FAILED|\* (?:What went|Try|Get more)|(?:Execution failed for task ')?\S*:test(?:'\.| FAILED)$|> Task \S*:test |Run with --|\d+ (?:tests? completed|actionable))/,
  /^`(?:-p \S+ )?--(?:lib|doc|bin|test|example|bench)\b[^`]*`$| STANDARD_(?:OUT|ERROR)$/,
);

type Owner = 'failure' | 'runner' | null;

/** Runners lay one message out in several ways, but keep its words. */
const wordsOf = (text: string): string => text.replace(/[^\p{L}\p{N}]+/gu, ' ').trim();

/** Tells whether a line belongs to a reported failure, to the rest of a runner's output, or to neither. */
function createOwnerFinder(report: TestReport): (text: string, sign: Sign) => Owner {
  const failures = failuresOf(report).slice(0, FAILURES_READ);
  const said = new Set(failures.flatMap(({ message = '' }) => clean(message).split('\n').map(wordsOf)));
  const names = [...new Set(failures.flatMap(({ name, file }) => (name || file).split(' > ').map(wordsOf)))];
  const files = [...new Set(failures.map(({ file }) => file.slice(file.lastIndexOf('/') + 1)))].filter(Boolean);
  return (text, { kind }) => {
    if (kind === 'routine' || isSummary(text) || FRAMING.test(text.trim())) return 'runner';
    const words = wordsOf(text);
    // With or without a label such as `E` or `AssertionError:`.
    if (words && (said.has(words) || said.has(words.slice(words.indexOf(' ') + 1)))) return 'runner';
    const namesFile = (): boolean => files.some((file) => text.includes(file));
    if (kind !== 'failure') return /: \w+$|^\W*thread /.test(text) && namesFile() ? 'runner' : null;
    return names.some((name) => ` ${words} `.includes(` ${name} `)) || namesFile() ? 'failure' : null;
  };
}

interface Line extends TaskLine, Sign {
  indent: number;
  isOwned: boolean;
}

function readLines(log: string, report: TestReport): Line[] {
  const ownerOf = createOwnerFinder(report);
  /** For each task, the indent of the failure that it is printing. What is indented further is part of that. */
  const open = new Map<string, number>();
  return splitTasks(log.split('\n'))
    .filter(({ text }) => text.trim() !== '')
    .map(({ prefix, text }) => {
      const [sign, indent] = [signOf(text), text.search(/\S/)];
      if (indent > (open.get(prefix) ?? Infinity)) return { prefix, text, ...sign, indent, isOwned: true };
      const owner = ownerOf(text, sign);
      open.set(prefix, owner === 'failure' ? indent : Infinity);
      return { prefix, text, ...sign, indent, isOwned: owner !== null };
    });
}

/** For each task that ran tests, the first and the last of its runner's lines. */
function runnerSpans(lines: Line[]): Map<string, { first: number; last: number }> {
  const firsts = new Map<string, number>();
  const spans = new Map<string, { first: number; last: number }>();
  for (const [index, { prefix, isOwned, kind }] of lines.entries()) {
    if (!isOwned) continue;
    const first = firsts.get(prefix) ?? index;
    firsts.set(prefix, first);
    // A build has routine lines too.
    if (kind !== 'routine') spans.set(prefix, { first, last: index });
  }
  return spans;
}

/** A check of style may fail in the words of a warning. `heading` is the line that this one is indented under. */
function isComplaint({ kind, text }: Line, heading: Line | undefined): boolean {
  if (ALARMS.has(kind)) return true;
  return (kind === 'trouble' || kind === 'warning') && !RUNTIME_WARNING.test(`${heading?.text} ${text}`);
}

/**
 * What a command printed that its tests' results do not account for, such as a linter's errors. With `isTheCause`, no
 * test made it fail, so whatever follows the tests is shown, however calm.
 */
export function otherOutput(log: string, report: TestReport, maxChars: number, isTheCause = false): string {
  const lines = readLines(log, report);
  const spans = runnerSpans(lines);
  const kept = new Set<Line>();
  let heading: Line | undefined;
  let isTelling = isTheCause;
  for (const [index, line] of lines.entries()) {
    if (line.indent === 0) heading = line;
    if (line.isOwned || line.kind === 'library') continue;
    if (spans.has(line.prefix) && TASK_ENDING.test(line.text)) continue;
    const { first, last } = spans.get(line.prefix) ?? { first: Infinity, last: Infinity };
    // After the tests, a frame is where a later step failed.
    if (isWrapping(line.text.trim()) && !(index > last && namesPlace(line.text))) continue;
    const isAlarm = ALARMS.has(line.kind) && line.weight >= 0.6;
    const isLocated = isAlarm && (line.kind === 'failure' || namesPlace(line.text));
    // Amid the tests, an error without a place is one that they logged.
    if (!isLocated && index < last && (index > first || !isComplaint(line, heading))) continue;
    if (isAlarm && heading && !heading.isOwned) kept.add(heading);
    kept.add(line);
    isTelling ||= isLocated || (index > last && !QUIET.has(line.kind));
  }
  const shown = lines.filter((line) => kept.has(line)).map(({ prefix, text }) => prefix + text);
  return excerpt(shown.join('\n'), isTelling ? maxChars : Math.min(DOUBTFUL_CHARS, maxChars));
}
