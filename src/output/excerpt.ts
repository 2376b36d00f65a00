import { bestFirst, scoreRows } from './ranking/rank.ts';
import { type Row, toRows } from './ranking/rows.ts';
import { isLibraryFrame } from './ranking/signs.ts';

const GAP = '…';
/** A gap's mark and its line break. */
const GAP_COST = 2;
const WIDEST_ROW = 300;
/** Rows that score less are noise, even when there is room for them. */
const LEAST_SCORE = 0.11;
/** Text up to this long is quicker to read whole. */
const SHORT_CHARS = 700;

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

/** The rows that are left once a failure is known: no passing test, and no frame outside the project. */
function withoutRoutine(rows: Row[]): Set<number> {
  const kept = new Set<number>();
  let isRoutine = false;
  let indent = 0;
  for (const [index, row] of rows.entries()) {
    // Plain rows indented under such a row are its details, as a duration or a frame's source line is.
    if (!isRoutine || row.indent <= indent || row.kind !== 'plain') {
      isRoutine = row.kind === 'routine' || isLibraryFrame(row.text);
      indent = row.indent;
    }
    if (!isRoutine) kept.add(index);
  }
  return kept;
}

/** A sanitized text in `maxChars`: whole if it is short or names no failure, else its most telling lines in their order. */
export function excerpt(text: string, maxChars: number): string {
  const whole = text.trimEnd().replace(/^\n+/, '');
  if (whole.length <= Math.min(maxChars, SHORT_CHARS)) return whole;
  const rows = toRows(whole, Math.max(2, Math.min(WIDEST_ROW, Math.floor(maxChars / 2))));
  if (whole.length > maxChars) return render(rows, choose(rows, maxChars));
  if (!rows.some(({ kind }) => kind === 'failure' || kind === 'error')) return whole;
  const shortened = render(rows, withoutRoutine(rows));
  return shortened.length < whole.length ? shortened : whole;
}
