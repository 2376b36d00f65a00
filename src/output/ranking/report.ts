import { freshness, type Row } from './rows.ts';
import type { Kind } from './signs.ts';

/** A row that belongs to a lead's report, and the share of the lead's score that it earns. */
type Share = [index: number, share: number];

/** How many rows on each side of a lead may belong to its report, and what each step away leaves of their share. */
const AFTER = { step: 1, reach: 150, fading: 0.88, detail: 0.97 };
const BEFORE = { step: -1, reach: 40, fading: 0.8, detail: 0.8 };
/** Rows indented under a lead are surely its own. */
const NESTED_FADING = 0.96;
/** Values and places stay important however far into a report they stand. */
export const DETAILS = new Set<Kind>(['error', 'value', 'change']);
const DETAIL_FADING = 0.95;
const PLACE_FADING = 0.8;
const HEADING = { reach: 500, share: 0.9 };

function* neighbours(rows: Row[], lead: number, side: typeof AFTER): Generator<Share> {
  const { indent } = rows[lead] as Row;
  let isNested = side === AFTER;
  let nearness = 1;
  let detail = side.detail;
  let place = side.detail;
  let introduced = 0;
  for (let distance = 1; distance <= side.reach; distance++) {
    const index = lead + distance * side.step;
    const row = rows[index];
    if (!row || row.kind === 'routine' || (row.kind === 'failure' && distance > 3)) return;
    if (row.kind === 'library') continue;
    if (row.kind === 'warning' && !isNested) {
      // What follows a warning is that warning's report.
      [nearness, detail, place] = [nearness / 2, detail * 0.7, place / 2];
      continue;
    }
    isNested &&= row.indent > indent;
    const fresh = freshness(row);
    nearness *= (isNested ? NESTED_FADING : side.fading) ** fresh;
    let share = Math.max(introduced, nearness * (distance <= 2 ? Math.max(0.7, fresh) : fresh));
    if (row.hasPlace) {
      share = Math.max(share, place === side.detail ? place : place * fresh ** 0.5);
      place *= PLACE_FADING ** (fresh ** 0.3);
    } else if (DETAILS.has(row.kind)) {
      share = Math.max(share, detail * fresh ** 0.3);
      detail *= DETAIL_FADING;
    }
    // "Received:" is worth nothing without the row after it.
    introduced = side === AFTER && row.text.endsWith(':') ? share : 0;
    yield [index, share];
  }
}

/** The less indented rows that a lead stands under: its test, its suite, its file. */
function* headings(rows: Row[], lead: number): Generator<Share> {
  let { indent } = rows[lead] as Row;
  for (let index = lead - 1; index >= Math.max(0, lead - HEADING.reach) && indent > 0; index--) {
    const row = rows[index] as Row;
    if (row.indent >= indent) continue;
    indent = row.indent;
    if (row.kind !== 'routine') yield [index, HEADING.share];
  }
}

/** The rows that explain a lead. */
export function reportOf(rows: Row[], lead: number): Share[] {
  return [...neighbours(rows, lead, AFTER), ...neighbours(rows, lead, BEFORE), ...headings(rows, lead)];
}
