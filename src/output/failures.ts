import type { Env } from '../project/paths.ts';
import { failuresOf, type TestReport, type TestResult, testKey } from '../runners/results/test-report.ts';
import { cutAtWord } from './cut.ts';
import { excerpt } from './excerpt.ts';
import { otherOutput } from './other-output.ts';
import { isLibraryFrame } from './ranking/signs.ts';
import { sanitize } from './sanitize.ts';

/** The most that one message takes, and the least that is worth showing. */
const MESSAGE_CHARS = { most: 1500, least: 240 };
const HEADING_CHARS = 300;
const LEFT_OUT_CHARS = 40;
const OWN_FRAMES = 3;
const FRAME = /^\s*(?:at |❯ )\S.*:\d+\)?(?: \{)?$/;
const BACKTRACE_HINT = /^note: run with `RUST_BACKTRACE/;
/** How Node prints an error of `node:assert` that nothing caught, or that is another's cause. */
const ASSERT_FIELDS =
  /^( *) {2}generatedMessage: (true|false),\n.*\n([\s\S]{0,4000}?)^.*operator: .*\n(?:.*diff: .*\n)?\1\}$/gm;
const NODE_EXIT = /^node:\S+:\d+\n.*\n *\^+$|^Node\.js v[\d.]+$/gm;
const OTHER_OUTPUT = '\n\nOther output:\n';

export interface FailureOptions {
  maxChars: number;
  /** Paths are shown from here. */
  top: string;
  /** The secrets to mask, as `withProjectSecrets` gives them. */
  env: Env;
}

function placeOf({ file, line }: TestResult): string {
  return file && line ? `${file}:${line}` : file;
}

function headingOf(failure: TestResult, env: Env): string {
  const heading = sanitize([placeOf(failure), failure.name].filter(Boolean).join(' > '), env).replaceAll('\n', ' ');
  return `FAIL ${cutAtWord(heading, HEADING_CHARS)}`.trimEnd();
}

/** Without what the heading says, and without frames but the project's first few. */
function messageOf(failure: TestResult, { top, env }: FailureOptions): string {
  const text = sanitize(failure.message ?? '', env)
    .replace(ASSERT_FIELDS, (_all, _indent, isGenerated, values) => (isGenerated === 'true' ? '' : values))
    .replace(NODE_EXIT, '');
  const lines = text.replaceAll(`file://${top}/`, '').replaceAll(`${top}/`, '').split('\n');
  let frames = 0;
  const kept = lines.filter((line) => {
    if (line.trim() === '' || isLibraryFrame(line) || BACKTRACE_HINT.test(line)) return false;
    if (!FRAME.test(line)) return true;
    const isThePlace = [':', ')'].some((next) => failure.line && line.includes(placeOf(failure) + next));
    return !isThePlace && ++frames <= OWN_FRAMES;
  });
  return kept.join('\n');
}

/** Each failure once, in the order given: its place, name and values. Those that do not fit are counted. */
export function describeFailures(failures: TestResult[], options: FailureOptions): string {
  const distinct = [...new Map(failures.map((each) => [`${testKey(each)}\0${each.line}`, each])).values()];
  const shown: string[] = [];
  const messages = new Set<string>();
  let room = options.maxChars - (distinct.length > 1 ? LEFT_OUT_CHARS : 0);
  for (const failure of distinct) {
    const heading = headingOf(failure, options.env);
    if (heading.length >= room) break;
    room -= heading.length + 1;
    const message = messageOf(failure, options);
    // The first failures get more, since later ones are often their cascade.
    const share = Math.max(MESSAGE_CHARS.least, room / Math.min(distinct.length - shown.length, 4));
    const budget = Math.floor(Math.min(share, MESSAGE_CHARS.most, room - 1));
    const said = message && messages.has(message) ? 'The same error as above.' : message;
    const body = said.length <= budget || budget >= MESSAGE_CHARS.least / 2 ? excerpt(said, budget) : '';
    if (body) messages.add(message);
    room -= body.length + 1;
    shown.push(body ? `${heading}\n${body}` : heading);
  }
  const leftOut = distinct.length - shown.length;
  if (leftOut > 0) shown.push(`… and ${leftOut} more failing ${leftOut === 1 ? 'test' : 'tests'}`);
  return shown.join('\n').slice(0, options.maxChars);
}

interface Output {
  /** The digest of `log` alone. */
  digest: string;
  log: string;
  report: TestReport | null;
}

/**
 * The digest of a failed check: `failures`, then what the command printed that no test accounts for.
 * An incomplete report may lack the cause, so the digest of the output stands.
 */
export function digestFailures(
  { digest, log, report }: Output,
  options: FailureOptions,
  failures: TestResult[] = failuresOf(report),
): string {
  if (!report?.isComplete) return digest;
  const areAllKnown = failures.length === 0 && failuresOf(report).length > 0;
  if (areAllKnown) return otherOutput(log, report, options.maxChars, true) || digest;
  if (!failures[0]?.message) return digest;
  const other = otherOutput(log, report, Math.floor(options.maxChars / 3));
  const rest = other && OTHER_OUTPUT + other;
  if (rest.length > options.maxChars / 2) return digest;
  return describeFailures(failures, { ...options, maxChars: options.maxChars - rest.length }) + rest;
}
