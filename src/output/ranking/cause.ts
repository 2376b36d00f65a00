import { cutAtWord } from '../cut.ts';
import { type Kind, type Sign, signOf } from './signs.ts';

const MAX_LINES = 5;
const LINE_CHARS = 240;

const FRAME = /^(?:at |File "|--> |❯ \S+:\d|from \S+:\d|location: )/;
/** What tools print around any failure. */
const WRAPPING =
  /^(?:[^A-Za-z\d\xc0-\u1fff\u3040-\ud7ff]*$|> |@@ |=+ [A-Z]+ =+$|>? ?\d+ *[|│]|(?:throw|raise) |Node\.js v|Traceback |Exit code:? \d+$|\+ (?:actual|expected) - |npm (?:warn|notice)|npm (?:error|ERR!)(?:$| (?:A complete|Lifecycle|code|errno|path|command|workspace|location|To see))|make(?:\[\d+\])?: \*\*\* \[|error Command failed|collect2: |✖ \d+ problems?|console\.\w+$|ELIFECYCLE|(?:failureType|code|name|type): ')/;

/** Trouble that the program says it got over. */
const HARMLESS = /retrying|will (?:retry|try again)|fall(?:ing )?back|[([](?:handled|caught|ignored)\b/;
const MISSING_PROGRAM = /command not found|: not found$|is not recognized as|executable file not found/;
const SETUP =
  /no module named|cannot find (?:module|package) ['"][^./]|\be(?:connrefused|addrinuse|acces|notfound|nospc|rofs|ai_again)\b|permission denied|connection refused|could(?: not|n't) (?:connect|resolve host)|cannot connect|address already in use|missing script|no rule to make target|(?:unknown|unrecognized|invalid|bad) (?:option|command|argument|flag)|externally-managed|(?:is not|must be) set\b|no space left/i;

/** What a test compared is the best line to quote, whatever its sign. */
const COMPARISON =
  /assert(?:ion(?!s)|\b)|^(?:expected|received|actual|left|right)\b.{0,12}:|\bexpect(?:ed(?: .{1,80})? to |\()/i;
const VALUE = /^(?:[Ee]xpected|[Rr]eceived|[Aa]ctual) *:/;
const TIMING = / [([]?[\d.]+ ?m?s[)\]]?$/;

/** Higher says more. */
const RANK = { none: 0, complaint: 1, failedTest: 2, error: 3, setup: 4, comparison: 5 };
const RANKS: Partial<Record<Kind, number>> = {
  failure: RANK.failedTest,
  error: RANK.error,
  value: RANK.complaint,
  finding: RANK.complaint,
  trouble: RANK.complaint,
};

interface Line {
  text: string;
  rank: number;
}

function rankOf(text: string, { kind, mark }: Sign): number {
  if (COMPARISON.test(text)) return RANK.comparison;
  if (kind !== 'failure' && (kind === 'warning' || HARMLESS.test(text))) return RANK.none;
  if (MISSING_PROGRAM.test(text) || SETUP.test(text)) return RANK.setup;
  // Lines with these words report an error, and seldom name the test.
  return /ERROR|FAILURE/i.test(mark) ? RANK.error : (RANKS[kind] ?? RANK.none);
}

export function isWrapping(text: string): boolean {
  return FRAME.test(text) || WRAPPING.test(text);
}

function rankedLines(output: string): Line[] {
  return output.split('\n').flatMap((line) => {
    const text = cutAtWord(line.trim(), LINE_CHARS);
    if (isWrapping(text)) return [];
    const sign = signOf(text);
    return sign.kind === 'routine' ? [] : { text, rank: rankOf(text, sign) };
  });
}

/** The first line of the highest rank, or the last line when none has any. */
function topOf(lines: Line[]): Line | undefined {
  const top = lines.reduce((best, line) => (line.rank > best.rank ? line : best), { text: '', rank: RANK.none });
  return top.rank > RANK.none ? top : lines.at(-1);
}

/** The detail often stands on the line after the top one. */
function tellingLines(lines: Line[], top: Line, test: Line | undefined): string[] {
  const next = lines[lines.indexOf(top) + 1];
  const others = top.rank > RANK.failedTest ? lines.filter(({ rank }) => rank > RANK.complaint) : lines.slice(-3);
  const kept = [...new Set([top, next, test, ...others.slice(0, MAX_LINES)])].filter(Boolean).slice(0, MAX_LINES);
  return lines.filter((line) => kept.includes(line)).map(({ text }) => text);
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

/** The few lines of a failed call's output that say why it failed. */
export function causeOf(output: string): Cause {
  const lines = rankedLines(output);
  const top = topOf(lines);
  if (!top) return { headline: '', text: '', kind: 'unclear' };
  if (top.rank === RANK.setup) {
    return { headline: top.text, text: top.text, kind: MISSING_PROGRAM.test(top.text) ? 'missing-program' : 'setup' };
  }
  const test = lines.find(({ rank }) => rank === RANK.failedTest);
  const detail = detailOf(lines, top);
  const error = detail ? `${top.text} ${detail.text}` : top.text;
  const namesTest = test && test !== top && test !== detail;
  return {
    headline: namesTest ? `${cutAtWord(test.text.replace(TIMING, ''), 60)} — ${error}` : error,
    text: tellingLines(lines, top, test).join('\n'),
    kind: test || top.rank === RANK.comparison ? 'red-test' : top.rank === RANK.error ? 'error' : 'unclear',
  };
}
