import { isSummary } from '../runners/counting/counter.ts';
import { failuresOf, type TestReport } from '../runners/results/test-report.ts';
import { anyOf } from '../system/patterns.ts';
import { clean } from './clean.ts';
import { excerpt } from './excerpt.ts';
import { isWrapping } from './ranking/cause.ts';
import { type Kind, type Sign, signOf } from './ranking/signs.ts';
import { splitTasks, type TaskLine } from './ranking/tasks.ts';

/** Beyond these, the failures alone fill any digest. */
const FAILURES_READ = 200;
/** For output in which nothing sounds like a failure. */
const QUIET_CHARS = 200;
const ALARMS = new Set<Kind>(['failure', 'error', 'finding']);
const QUIET = new Set<Kind>(['plain', 'place']);
/** What runners print around their results. */
const FRAMING = anyOf(
  /^[\W_]*(?:Failed (?:Tests|Suites) \d+|failing tests|failures|FAILURES|ERRORS|FAIL|short test summary info|test session starts)[\W_]*$/,
  /^(?:[#ℹ] [a-z_]+ [\d.]+$|1\.\.\d|(?:Test Files|Test Suites:|Snapshots:|Time:|Start at|Duration) |Ran all test suites|exit status \d)/,
  /^(?:FAIL\t|error: (?:test failed, to rerun|\d+ targets? failed)|`(?:-p \S+ )?--(?:lib|doc|bin|test|example|bench)\b|note: run with `RUST_BACKTRACE|⎯|test at |E(?: {3}|$))/,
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

/** What a command printed that its tests' results do not account for, such as a linter's errors. */
export function otherOutput(log: string, report: TestReport, maxChars: number): string {
  const lines = readLines(log, report);
  const first = lines.findIndex(({ isOwned }) => isOwned);
  const last = lines.findLastIndex(({ isOwned, kind }) => isOwned && kind !== 'routine');
  const kept = new Set<Line>();
  let heading: Line | undefined;
  for (const [index, line] of lines.entries()) {
    if (line.indent === 0) heading = line;
    if (line.isOwned || line.kind === 'library' || isWrapping(line.text.trim())) continue;
    // Amid the tests, most lines are what they logged.
    const isAlarm = ALARMS.has(line.kind) && line.weight >= 0.6;
    if (!isAlarm && index < last && (index > first || QUIET.has(line.kind))) continue;
    if (isAlarm && heading && !heading.isOwned) kept.add(heading);
    kept.add(line);
  }
  const isQuiet = [...kept].every(({ kind }) => QUIET.has(kind));
  const text = [...kept].map(({ prefix, text }) => prefix + text).join('\n');
  return excerpt(text, isQuiet ? Math.min(QUIET_CHARS, maxChars) : maxChars);
}
