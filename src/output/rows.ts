import { betweenCharacters } from './cut.ts';
import { forEachShape } from './shapes.ts';
import { type Sign, signOf } from './signs.ts';

/** A line, or a part of a long one: the unit that a digest keeps or leaves out. */
export interface Row extends Sign {
  text: string;
  /** It goes on from the row before, on the same line. */
  continues: boolean;
  /** How many rows have its shape, and how many of those come before it. */
  alike: number;
  earlier: number;
}

const RULER = /([=_⎯─━═*-])\1{11,}/g;

/** Folds a line after a space or a comma where there is one. */
function fold(line: string, width: number): string[] {
  const parts: string[] = [];
  let start = 0;
  while (line.length - start > width) {
    const part = line.slice(start, start + width);
    const gap = Math.max(part.lastIndexOf(' '), part.lastIndexOf(',')) + 1;
    const end = gap > width / 2 ? start + gap : betweenCharacters(line, start + width);
    parts.push(line.slice(start, end));
    start = end;
  }
  return [...parts, line.slice(start)];
}

function countShapes(rows: Row[]): void {
  const byShape = new Map<number, Row[]>();
  let index = 0;
  forEachShape(`${rows.map(({ text }) => text).join('\n')}\n`, (shape) => {
    const row = rows[index++];
    const group = byShape.get(shape) ?? [];
    byShape.set(shape, group);
    if (row) row.earlier = group.push(row) - 1;
  });
  for (const group of byShape.values()) for (const row of group) row.alike = group.length;
}

/** The rows of a text, without blank lines and with rulers shortened. */
export function toRows(text: string, width: number): Row[] {
  const rows: Row[] = [];
  for (const line of text.replace(RULER, '$1$1$1$1').split('\n')) {
    const trimmed = line.trimEnd();
    if (trimmed === '') continue;
    fold(trimmed, width).forEach((part, index) => {
      const { kind, weight, mark } = signOf(part);
      rows.push({ kind, weight, mark, text: part, continues: index > 0, alike: 1, earlier: 0 });
    });
  }
  countShapes(rows);
  return rows;
}
