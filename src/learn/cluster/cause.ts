import { memoize } from './memoize.ts';

// Finds, in a failed call's output, the few lines that say why it failed.

const MAX_LINES = 5;
const LINE_CHARS = 240;

const FRAME = /^(?:at |File "|--> |❯ \S+:\d|from \S+:\d|location: )/;
const PASSING = /^(?:[✓✔√] |ok\b|PASS\b|--- PASS|=== RUN|# Subtest)|(?:\.\.\. ?ok|PASSED(?: +\[ *\d+%\])?| s = \.)$/;
const WRAPPING =
  /^(?:[^A-Za-z\d\xc0-\u1fff\u3040-\ud7ff]*$|> |>? ?\d+ *[|│]|(?:throw|raise) |Node\.js v|Traceback |Exit code:? \d+$|\+ (?:actual|expected) - |npm (?:warn|notice)|npm (?:error|ERR!)(?:$| (?:A complete|Lifecycle|code|errno|path|command|workspace|location|To see))|make(?:\[\d+\])?: \*\*\* \[|error Command failed|collect2: |✖ \d+ problems?|console\.\w+$|ELIFECYCLE|(?:failureType|code|name|type): ')/;
const NOISE = new RegExp([FRAME, PASSING, WRAPPING].map(({ source }) => source).join('|'));

/** A warning, or trouble that the program says it got over. */
const HARMLESS =
  /[Ww]arning\b|\bWARN\b|retrying|will (?:retry|try again)|fall(?:ing )?back|[([](?:handled|caught|ignored)\b/;
const MISSING_PROGRAM = /command not found|: not found$|is not recognized as|executable file not found/;
const SETUP =
  /no module named|cannot find (?:module|package) ['"][^./]|\be(?:connrefused|addrinuse|acces|notfound|nospc|rofs|ai_again)\b|permission denied|connection refused|could(?: not|n't) (?:connect|resolve host)|cannot connect|address already in use|missing script|no rule to make target|(?:unknown|unrecognized|invalid|bad) (?:option|command|argument|flag)|externally-managed|(?:is not|must be) set\b|no space left/;
const ASSERTION =
  /assert(?:ion(?!s)|\b)|^(?:expected|received|actual|left|right)\b.{0,12}:|\bexpect(?:ed(?: .{1,80})? to |\()/;
const ERROR = /(?:Error|Exception)(?:[:[]| \[|$)|\b(?:error|fatal|FATAL|panic(?:ked)?)\b|^E {2}|ERROR[:\]]/;
const FAILED_TEST = /^(?:FAIL|--- FAIL|not ok\b|\(fail\)|[✗✖✘×●] |\d+\) )|FAILED/;
const COMPLAINT =
  /fail|error|cannot|can't|unable|could not|missing|invalid|no such|not found|not exist|denied|timed out|unexpected|undefined/;

const VALUE = /^(?:[Ee]xpected|[Rr]eceived|[Aa]ctual) *:/;
const TIMING = / [([]?[\d.]+ ?m?s[)\]]?$/;

/** Higher says more. */
const RANK = { none: 0, complaint: 1, failedTest: 2, error: 3, setup: 4, assertion: 5 };

interface Line {
  text: string;
  rank: number;
}

function rankOf(text: string): number {
  // A pattern that ignores case takes a hook much longer to compile.
  const lower = text.toLowerCase();
  if (ASSERTION.test(lower)) return RANK.assertion;
  if (FAILED_TEST.test(text) && !SETUP.test(lower)) return RANK.failedTest;
  if (HARMLESS.test(text)) return RANK.none;
  if (MISSING_PROGRAM.test(text) || SETUP.test(lower)) return RANK.setup;
  if (ERROR.test(text)) return RANK.error;
  return COMPLAINT.test(lower) ? RANK.complaint : RANK.none;
}

/** A row written by hand is not redacted yet, and half a token would no longer be recognised. */
export function cutAtWord(text: string, maxChars: number): string {
  if (text.length <= maxChars) return text;
  let end = maxChars;
  while (end > 0 && !/[\s,;"']/.test(text[end] as string)) end--;
  return `${text.slice(0, end)} …`;
}

function rankedLines(output: string): Line[] {
  const lines: Line[] = [];
  for (const line of output.split('\n')) {
    const text = cutAtWord(line.trim(), LINE_CHARS);
    if (!NOISE.test(text)) lines.push({ text, rank: rankOf(text) });
  }
  return lines;
}

/** The first line of the highest rank, or the last line when none has any. */
function topOf(lines: Line[]): Line | undefined {
  const top = lines.reduce((best, line) => (line.rank > best.rank ? line : best), { text: '', rank: RANK.none });
  return top.rank > RANK.none ? top : lines.at(-1);
}

/** The detail often stands on the line after the top one. */
function tellingLines(lines: Line[], top: Line, test: Line | undefined): Line[] {
  if (lines.length === 1) return lines;
  const next = lines[lines.indexOf(top) + 1];
  const others = top.rank > RANK.failedTest ? lines.filter(({ rank }) => rank > RANK.complaint) : lines.slice(-3);
  const kept = [...new Set([top, next, test, ...others.slice(0, MAX_LINES)])].filter(Boolean).slice(0, MAX_LINES);
  return lines.filter((line) => kept.includes(line));
}

/** The line without which `top` says too little: the rest of its sentence, or the other value of a comparison. */
function detailOf(lines: Line[], top: Line): Line | undefined {
  const later = lines.slice(lines.indexOf(top) + 1);
  if (top.text.endsWith(':')) return later[0];
  return VALUE.test(top.text) ? later.find(({ text }) => VALUE.test(text)) : undefined;
}

export interface Cause {
  /** The one line to quote. Empty when the call printed nothing. */
  headline: string;
  /** The lines by which two failures are told apart. */
  text: string;
  kind: 'missing-program' | 'setup' | 'red-test' | 'error' | 'unclear';
}

function findCause(output: string): Cause {
  const lines = rankedLines(output);
  const top = topOf(lines);
  if (!top) return { headline: '', text: '', kind: 'unclear' };
  if (top.rank === RANK.setup) {
    return { headline: top.text, text: top.text, kind: MISSING_PROGRAM.test(top.text) ? 'missing-program' : 'setup' };
  }
  const test = lines.find(({ rank }) => rank === RANK.failedTest);
  const detail = detailOf(lines, top);
  const error = detail ? `${top.text} ${detail.text}` : top.text;
  return {
    headline:
      test && test !== top && test !== detail ? `${cutAtWord(test.text.replace(TIMING, ''), 60)} — ${error}` : error,
    text: tellingLines(lines, top, test)
      .map(({ text }) => text)
      .join('\n'),
    kind: test || top.rank === RANK.assertion ? 'red-test' : top.rank === RANK.error ? 'error' : 'unclear',
  };
}

const knownCause = memoize(findCause);

/** Stack frames go first, since they are often all that differs from an output read before. */
export function causeOf(output: string): Cause {
  return knownCause(output.replace(/\n[ \t]*at [^\n]*/g, ''));
}
