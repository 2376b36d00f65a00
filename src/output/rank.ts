import type { Row } from './rows.ts';
import { type Kind, PLACE } from './signs.ts';

/** A row that scores this much by itself is a lead: the rows around it explain it. */
const LEAD_SCORE = 0.2;
const NEVER_LEADS = new Set<Kind>(['plain', 'place']);
const MOST_LEADS = 300;
/** How many rows after and before a lead may belong to its report, and what each step away costs. */
const AFTER = { step: 1, reach: 150, fading: 0.88 };
const BEFORE = { step: -1, reach: 40, fading: 0.8 };
/** A report's values and places stay important however far into it they stand. */
const EVIDENCE = new Set<Kind>(['error', 'value', 'change']);
const EVIDENCE_FADING = 0.94;
const PLACE_FADING = 0.8;
const ENDING_ROWS = 8;

/** The share of its score that a row keeps, given how often its shape was printed before. */
const freshness = (row: Row): number => 1 / (1 + row.earlier * 0.35);
/** What is printed all through the output is probably not about the failure. */
const rarity = (row: Row): number => 1 / (1 + Math.log10(row.alike) * 0.3);

/** Scores each row by itself. Of many with the same sign the first is the cause, and the rest may be its cascade. */
function scoreAlone(rows: Row[]): number[] {
  const seen = new Map<string, number>();
  return rows.map((row) => {
    const sign = row.weight >= 0.9 ? row.mark.replace(/[\d\s].*/, '') : row.kind;
    const before = seen.get(sign) ?? 0;
    if (row.earlier === 0) seen.set(sign, before + 1);
    // A repeated failure is one more failure; anything else that repeats is noise.
    const repeats = freshness(row) ** (row.weight >= 0.9 ? 1 : 2);
    return row.weight * repeats * rarity(row) * (0.55 + 0.45 * 0.85 ** before);
  });
}

/** The shares of a lead's score that the rows on one side of it earn. */
function* explain(rows: Row[], lead: number, side: typeof AFTER): Generator<[index: number, share: number]> {
  let nearness = 1;
  let evidence = side === AFTER ? 0.97 : 0.8;
  let place = evidence;
  for (let distance = 1; distance <= side.reach; distance++) {
    const index = lead + distance * side.step;
    const row = rows[index];
    if (!row || row.kind === 'routine' || (row.kind === 'failure' && distance > 3)) return;
    if (row.kind === 'library') continue;
    if (row.kind === 'warning') {
      // What follows a warning is that warning's report.
      nearness /= 2;
      evidence *= 0.7;
      place /= 2;
      continue;
    }
    let share = nearness * side.fading * (distance <= 2 ? Math.max(0.7, freshness(row)) : freshness(row));
    nearness *= side.fading ** freshness(row);
    if (PLACE.test(row.text)) {
      share = Math.max(share, place * (distance <= 8 ? 1 : freshness(row) ** 0.5));
      place *= PLACE_FADING ** (freshness(row) ** 0.3);
    } else if (EVIDENCE.has(row.kind)) {
      share = Math.max(share, evidence * freshness(row) ** 0.3);
      evidence *= EVIDENCE_FADING;
    }
    yield [index, share];
  }
}

const indentOf = (row: Row): number => row.text.search(/\S/);

/** The less indented rows that a lead stands under: its file, its suite, its test. */
function* headings(rows: Row[], lead: number): Generator<[index: number, share: number]> {
  let indent = indentOf(rows[lead] as Row);
  for (let index = lead - 1; index >= Math.max(0, lead - 500) && indent > 0; index--) {
    const row = rows[index] as Row;
    if (row.continues || indentOf(row) >= indent) continue;
    indent = indentOf(row);
    if (row.kind !== 'routine') yield [index, 0.9];
  }
}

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
    for (const [index, share] of [
      ...explain(rows, lead, AFTER),
      ...explain(rows, lead, BEFORE),
      ...headings(rows, lead),
    ]) {
      raise(index, share * (alone[lead] as number));
    }
  }
  // The end holds the totals, or the place where a command hung.
  for (let fromEnd = 0; fromEnd < Math.min(ENDING_ROWS, rows.length); fromEnd++) {
    raise(rows.length - 1 - fromEnd, 0.7 * 0.85 ** fromEnd);
  }
  return scores;
}
