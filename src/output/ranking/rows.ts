import { betweenCharacters } from '../cut.ts';
import { forEachShape } from './shapes.ts';
import { namesPlace, type Sign, signOf } from './signs.ts';
import { splitTasks } from './tasks.ts';

interface Repetition {
  earlier: number;
  all: number;
}

/** A line, or a part of a long one: the unit that a digest keeps or leaves out. */
export interface Row extends Sign {
  text: string;
  /** It goes on from the row before, on the same line. */
  continues: boolean;
  indent: number;
  hasPlace: boolean;
  /** The rows that differ from it only in numbers. */
  shape: Repetition;
  /** The rows that probably come from the same statement. */
  template: Repetition;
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

/** Lines from one template differ in their middle, so a row's kin are those with its first and last word. */
function templateOf(text: string): string {
  const words = text.replace(/\b[A-Za-z_]*\d\w*/g, '').match(/[A-Za-z]+|[^\s\w.#[(:-]/g) ?? [];
  return `${words[0]} ${words.findLast((word) => word.length > 1)}`;
}

/** For each key: how many equal keys come before it, and how many there are in all. */
function repetitions<Key>(keys: Key[]): Repetition[] {
  const seen = new Map<Key, number>();
  const earlier = keys.map((key) => {
    const count = seen.get(key) ?? 0;
    seen.set(key, count + 1);
    return count;
  });
  return keys.map((key, index) => ({ earlier: earlier[index] as number, all: seen.get(key) as number }));
}

/** The share of its score that a row keeps, given how often its like was printed before. */
export const freshness = (row: Row): number => 1 / (1 + Math.max(row.shape.earlier, row.template.earlier / 3) * 0.35);

/** The rows of a text, without blank lines and with rulers shortened. A task's name stays where it locates a failure. */
export function toRows(text: string, width: number): Row[] {
  const lines = splitTasks(text.replace(RULER, '$1$1$1$1').split('\n')).filter((line) => /\S/.test(line.text));
  const parts = lines.flatMap(({ prefix, text: line }) =>
    fold(line.trimEnd(), width).map((part, index) => ({ part, prefix, continues: index > 0 })),
  );
  const hashes: number[] = [];
  for (const { part } of parts) forEachShape(`${part}\n`, (hash) => hashes.push(hash));
  const shapes = repetitions(hashes);
  const templates = repetitions(parts.map(({ part }) => templateOf(part)));
  return parts.map(({ part, prefix, continues }, index) => {
    const [sign, hasPlace] = [signOf(part), namesPlace(part)];
    return {
      text: !continues && (hasPlace || sign.weight >= 0.9) ? prefix + part : part,
      continues,
      indent: continues ? Number.POSITIVE_INFINITY : part.search(/\S/),
      hasPlace,
      shape: shapes[index] as Repetition,
      template: templates[index] as Repetition,
      ...sign,
    };
  });
}
