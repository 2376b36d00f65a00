import { DETAILS, reportOf } from './report.ts';
import type { Row } from './rows.ts';
import type { Kind } from './signs.ts';

/** A row that scores this much by itself is a lead: the rows of its report share in its score. */
const LEAD_SCORE = 0.2;
const NEVER_LEADS = new Set<Kind>(['plain', 'place']);
const MOST_LEADS = 300;
/** Once a failure is named and placed, an error with no place is probably one that a passing test logged. */
const BYSTANDER_SHARE = 0.4;
const PLACE_REACH = 25;
const ENDING_ROWS = 10;
const TOTALS = /\d (?:fail|error|problem)|(?:fail|error)\w{0,4}[:= ] ?\d/i;

const isStrong = (row: Row): boolean => row.weight >= 0.9;

/** What is printed all through the output is probably not about the failure, though a failure too may repeat. */
function unusualness(row: Row): number {
  const repeats = Math.max(row.shape.earlier, row.template.earlier / 2);
  const rarity = 1 / (1 + Math.log10(Math.max(row.shape.all, row.template.all / 2)) * 0.3);
  return rarity / (1 + repeats * 0.35) ** (isStrong(row) ? 1 : 2);
}

/** Rows of one series compete with each other: a list of failed tests is one, and their reports are another. */
function seriesOf(rows: Row[], index: number): string {
  const row = rows[index] as Row;
  if (!isStrong(row)) return row.kind;
  const next = rows.slice(index + 1, index + 5).find(({ kind }) => kind === 'failure' || DETAILS.has(kind));
  const hasReport = row.kind === 'failure' && next !== undefined && next.kind !== 'failure';
  return `${row.mark.replace(/[\d\s].*/, '')} ${hasReport}`;
}

function hasPlacedFailure(rows: Row[]): boolean {
  return rows.some(
    (row, index) => row.kind === 'failure' && rows.slice(index, index + PLACE_REACH).some(({ hasPlace }) => hasPlace),
  );
}

/** Scores each row by itself. The first of a series is the cause, and the rest may be its cascade. */
function scoreAlone(rows: Row[]): number[] {
  const bystanderShare = hasPlacedFailure(rows) ? BYSTANDER_SHARE : 1;
  const seen = new Map<string, number>();
  return rows.map((row, index) => {
    const series = seriesOf(rows, index);
    const before = seen.get(series) ?? 0;
    if (row.template.earlier === 0 && row.kind !== 'plain') seen.set(series, before + 1);
    const share = row.weight === 1 || row.hasPlace ? 1 : bystanderShare;
    return row.weight * share * unusualness(row) * (0.5 + 0.5 * 0.85 ** before);
  });
}

/** The indexes of the scores that reach `least`. Equal ones keep their order. */
export function bestFirst(scores: number[], least: number): number[] {
  const indexes = [...scores.keys()].filter((index) => (scores[index] as number) >= least);
  return indexes.sort((a, b) => (scores[b] as number) - (scores[a] as number));
}

/** How much each row helps to understand a failure, from 0 to 1. */
export function scoreRows(rows: Row[]): number[] {
  const alone = scoreAlone(rows);
  const scores = [...alone];
  const raise = (index: number, score: number): void => {
    scores[index] = Math.max(scores[index] as number, score);
  };
  const leads = bestFirst(alone, LEAD_SCORE).filter((index) => !NEVER_LEADS.has((rows[index] as Row).kind));
  for (const lead of leads.slice(0, MOST_LEADS)) {
    for (const [index, share] of reportOf(rows, lead)) raise(index, share * (alone[lead] as number));
  }
  // The end holds the totals, or the place where a command hung.
  for (const [fromEnd, { text, kind }] of rows.slice(-ENDING_ROWS).reverse().entries()) {
    if (kind === 'library') continue;
    raise(rows.length - 1 - fromEnd, TOTALS.test(text) ? 0.7 : 0.6 * 0.85 ** fromEnd);
  }
  return scores;
}
