// Finds, in a failed call's output, the few lines that say why it failed.

const MAX_LINES = 5;
const LINE_CHARS = 240;
/** Output this short is stored whole. */
const SHORT_CHARS = 400;
const FRAMES_KEPT = 2;

const FRAME = /^(?:at |File "|--> |❯ \S+:\d|from \S+:\d|location: )/;
const FOREIGN_FRAME = /node_modules|node:|site-packages|\/lib\/python|\/rustc\/|<anonymous>\)?$/;
const PASSING = /^(?:[✓✔√] |ok\b|PASS\b|--- PASS|=== RUN|# Subtest)|(?:\.\.\. ?ok|PASSED(?: +\[ *\d+%\])?| s = \.)$/;
const WRAPPING =
  /^(?:[^\p{L}\d]*$|> |>? ?\d+ *[|│]|(?:throw|raise) |Node\.js v|Traceback |Exit code:? \d+$|npm (?:warn|notice)|npm (?:error|ERR!)(?:$| (?:A complete|Lifecycle|code|errno|path|command|workspace|location|To see))|make(?:\[\d+\])?: \*\*\* \[|error Command failed|ELIFECYCLE|(?:failureType|code|name|type): ')/u;
const WARNING = /[Ww]arning\b|\bWARN\b/;
const MISSING_PROGRAM = /command not found|: not found$|is not recognized as|executable file not found/;
const SETUP =
  /no module named|cannot find (?:module|package) ['"][^./]|\bE(?:CONNREFUSED|ADDRINUSE|ACCES|NOTFOUND|NOSPC|ROFS|AI_AGAIN)\b|permission denied|connection refused|could(?: not|n't) (?:connect|resolve host)|cannot connect|address already in use|missing script|no rule to make target|(?:unknown|unrecognized|invalid|bad) (?:option|command|argument|flag)|externally-managed|(?:is not|must be) set\b|no space left/i;
const ASSERTION = /assert(?:ion|\b)|^(?:expected|received|actual|left|right)\b.{0,12}:|\bexpect(?:ed .{1,80} to |\()/i;
const ERROR = /(?:Error|Exception)(?:[:[]| \[|$)|\b(?:error|ERROR|fatal|FATAL|panic(?:ked)?)\b|^E {2}/;
const FAILED_TEST = /^(?:FAIL|--- FAIL|not ok\b|[✗✖✘×●] |\d+\) )|FAILED/;
const COMPLAINT =
  /fail|error|cannot|can't|unable|could not|missing|invalid|no such|not found|not exist|denied|timed out|unexpected/i;

/** Higher says more. */
const RANK = { none: 0, complaint: 1, failedTest: 2, error: 3, setup: 4, assertion: 5 };

interface Line {
  text: string;
  rank: number;
}

function rankOf(text: string): number {
  if (ASSERTION.test(text)) return RANK.assertion;
  if (MISSING_PROGRAM.test(text) || SETUP.test(text)) return RANK.setup;
  if (FAILED_TEST.test(text)) return RANK.failedTest;
  if (ERROR.test(text)) return RANK.error;
  return COMPLAINT.test(text) && !WARNING.test(text) ? RANK.complaint : RANK.none;
}

/** A row written by hand is not redacted yet, and half a token would no longer be recognised. */
export function cutAtWord(text: string, maxChars: number): string {
  if (text.length <= maxChars) return text;
  let end = maxChars;
  while (end > 0 && !/[\s,;"']/.test(text[end] as string)) end--;
  return `${text.slice(0, end)} …`;
}

function linesOf(output: string): string[] {
  return output.split('\n').map((line) => cutAtWord(line.trim(), LINE_CHARS));
}

function tellingLines(all: string[]): Line[] {
  const lines = all
    .filter((text) => !FRAME.test(text) && !WRAPPING.test(text) && !PASSING.test(text))
    .map((text) => ({ text, rank: rankOf(text) }));
  if (lines.length <= 1) return lines;
  const best = lines.filter(({ rank }) => rank > RANK.complaint).sort((a, b) => b.rank - a.rank);
  const top = best[0];
  if (!top) {
    const complaints = lines.filter(({ rank }) => rank > RANK.none).slice(0, 2);
    return lines.filter((line, at) => complaints.includes(line) || at >= lines.length - 3);
  }
  // The detail often stands on the next line, and the test's name further off than the assertions of other tests.
  const test = best.find(({ rank }) => rank === RANK.failedTest);
  const chosen = new Set([top, lines[lines.indexOf(top) + 1], test, ...best.slice(1, MAX_LINES)].filter(Boolean));
  const kept = [...chosen].slice(0, MAX_LINES);
  return lines.filter((line) => kept.includes(line));
}

/** What the bus keeps of sanitized output: the telling lines, and where in the project it happened. */
export function excerptOf(output: string): string {
  if (output.length <= SHORT_CHARS) return output.trim();
  const all = linesOf(output);
  const frames = all.filter((text) => FRAME.test(text) && !FOREIGN_FRAME.test(text)).slice(0, FRAMES_KEPT);
  return [...tellingLines(all).map(({ text }) => text), ...frames].join('\n');
}

export interface Cause {
  /** The one line to quote. Empty when the call printed nothing. */
  headline: string;
  /** The lines by which two failures are told apart. */
  text: string;
  kind: 'missing-program' | 'setup' | 'red-test' | 'error' | 'unclear';
}

export function causeOf(output: string): Cause {
  const lines = tellingLines(linesOf(output));
  const top = lines.reduce(
    (best, line) => (line.rank > best.rank ? line : best),
    lines.at(-1) ?? { text: '', rank: 0 },
  );
  const first = top.rank > RANK.none ? (lines.find(({ rank }) => rank === top.rank) as Line) : top;
  if (first.rank === RANK.setup) {
    return {
      headline: first.text,
      text: first.text,
      kind: MISSING_PROGRAM.test(first.text) ? 'missing-program' : 'setup',
    };
  }
  const detail = first.text.endsWith(':') ? lines[lines.indexOf(first) + 1] : undefined;
  const isRed = first.rank === RANK.assertion || lines.some(({ rank }) => rank === RANK.failedTest);
  return {
    headline: detail ? `${first.text} ${detail.text}` : first.text,
    text: lines.map(({ text }) => text).join('\n'),
    kind: isRed ? 'red-test' : first.rank === RANK.error ? 'error' : 'unclear',
  };
}
