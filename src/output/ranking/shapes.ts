const NEWLINE = 10;
const SPACE = 32;
const PRIME = 0x01000193;
/** Shapes remembered by a novelty filter. A forgotten one merely counts as new again. */
const SLOTS = 1 << 14;

/**
 * Calls `visit` for each line with its shape: a hash that ignores spacing and every word with a digit in it, so that
 * lines printed by one statement (counters, times, IDs) have one shape. It reads every character of a check's output.
 */
export function forEachShape(lines: string, visit: (shape: number, start: number, end: number) => void): void {
  let start = 0;
  let shape = 1;
  let word = 0;
  let hasDigit = false;
  for (let index = 0; index < lines.length; index++) {
    const code = lines.charCodeAt(index);
    if (((code | 32) - 97) >>> 0 < 26) word = (word * 31 + code) | 0;
    else if ((code - 48) >>> 0 < 10) hasDigit = true;
    else {
      if (word !== 0 && !hasDigit) shape = Math.imul(shape ^ word, PRIME);
      word = 0;
      hasDigit = false;
      if (code === NEWLINE) {
        visit(shape, start, index);
        start = index + 1;
        shape = 1;
      } else if (code !== SPACE) shape = Math.imul(shape ^ code, PRIME);
    }
  }
}

export interface Novelty {
  lineCount: number;
  /** The lines of a shape that the filter had not met. */
  novel: string[];
}

export function createNoveltyFilter(): (lines: string) => Novelty {
  const met = new Int32Array(SLOTS);
  return (lines) => {
    const novelty: Novelty = { lineCount: 0, novel: [] };
    forEachShape(lines, (shape, start, end) => {
      const slot = (shape ^ (shape >>> 16)) & (SLOTS - 1);
      novelty.lineCount++;
      if (met[slot] === shape) return;
      met[slot] = shape;
      novelty.novel.push(lines.slice(start, end));
    });
    return novelty;
  };
}
