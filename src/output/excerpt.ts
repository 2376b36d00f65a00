import { bestFirst, scoreRows } from './ranking/rank.ts';
import { type Row, toRows } from './ranking/rows.ts';

const GAP = '…';
/** A gap's mark and its line break. */
const GAP_COST = 2;
const WIDEST_ROW = 300;
/** Rows that score less are noise, even when there is room for them. */
const LEAST_SCORE = 0.11;

function choose(rows: Row[], maxChars: number): Set<number> {
  const chosen = new Set<number>();
  let room = maxChars - GAP_COST;
  for (const index of bestFirst(scoreRows(rows), LEAST_SCORE)) {
    // A row with no chosen neighbour splits a gap in two, and one between two of them closes a gap.
    const gaps = 1 - Number(chosen.has(index - 1)) - Number(chosen.has(index + 1));
    const cost = (rows[index] as Row).text.length + 1 + gaps * GAP_COST;
    if (cost > room) continue;
    room -= cost;
    chosen.add(index);
  }
  return chosen;
}

function render(rows: Row[], chosen: Set<number>): string {
  const parts = rows.map(({ text, continues }, index) => {
    const separator = continues || index === 0 ? '' : '\n';
    if (chosen.has(index)) return separator + text;
    return index === 0 || chosen.has(index - 1) ? separator + GAP : '';
  });
  return parts.join('');
}

/** The whole of a sanitized text if it fits in `maxChars`, else its most telling lines in their order. */
export function excerpt(text: string, maxChars: number): string {
  const whole = text.trimEnd().replace(/^\n+/, '');
  if (whole.length <= maxChars) return whole;
  const rows = toRows(whole, Math.max(2, Math.min(WIDEST_ROW, Math.floor(maxChars / 2))));
  return render(rows, choose(rows, maxChars));
}
