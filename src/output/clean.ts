// biome-ignore-all lint/suspicious/noControlCharactersInRegex: control characters are what this file removes.

const CONTROL = /[\0-\x08\x0b-\x1f\x7f-\x9f\xad\u061c\u180e\u200b-\u200f\u2028-\u202e\u2060-\u206f\ufeff\udb40]/;
/** Going to the first column or erasing the line starts the line again, as a carriage return does. */
const RESTART_LINE = /\x1b\[(?:[01]?G|2K)/g;
const CURSOR_UP = /\x1b\[(\d{0,3})[AF]/;
const CURSOR_DOWN = /\x1b\[\d{0,3}[BE]/;
/** Control strings (titles, links), control sequences (colour, cursor) and two-character escapes. */
const ESCAPE = /(?:\x1b\[|\x9b)[0-?]*[ -/]*[@-~]?|\x1b[\]PX^_][^\x07\x1b\n]*(?:\x07|\x1b\\)?|\x1b[ -/]*[0-~]?/g;
/** Controls, and characters that hide or reorder text: bidi marks, zero-width spaces, tags. */
const INVISIBLE =
  /[\0-\x07\x0b\x0c\x0e-\x1f\x7f-\x9f\xad\u061c\u180e\u200b-\u200f\u2028-\u202e\u2060-\u206f\ufeff]|\udb40[\udc00-\udfff]/g;
/** The terminal's width is unknown. A narrow guess errs towards keeping a line that was erased. */
const COLUMNS = 80;

function applyBackspaces(line: string): string {
  const kept: string[] = [];
  for (const character of line) {
    if (character === '\b') kept.pop();
    else kept.push(character);
  }
  return kept.join('');
}

/** What was written last on a line that a progress display went over several times. */
function finalState(line: string): string {
  const last = line.includes('\r') ? (line.split('\r').findLast((state) => state.trim() !== '') ?? '') : line;
  return last.includes('\b') ? applyBackspaces(last) : last;
}

function cleanLines(text: string): string {
  const unstyled = text.replace(RESTART_LINE, '\r').replace(ESCAPE, '').replaceAll('\r\n', '\n');
  if (!CONTROL.test(unstyled)) return unstyled;
  return unstyled.replace(INVISIBLE, '').split('\n').map(finalState).join('\n');
}

/** Removes the cursor's own line, and `rows` above it. */
function erase(lines: string[], rows: number): void {
  lines.pop();
  for (let left = rows; left > 0 && lines.length > 0; ) left -= Math.ceil((lines.pop()?.length || 1) / COLUMNS);
}

/** Drops the lines that a live display went back up to draw again. */
function cleanRedrawn(text: string): string {
  const [first = '', ...rest] = text.split(CURSOR_UP);
  const lines = cleanLines(first).split('\n');
  for (let index = 0; index < rest.length; index += 2) {
    const drawn = rest[index + 1] ?? '';
    // A display that comes down again changed one line and left the others.
    if (!CURSOR_DOWN.test(drawn)) erase(lines, Number(rest[index] || 1));
    for (const line of cleanLines(drawn).split('\n')) lines.push(line);
  }
  return lines.join('\n');
}

/** Whether the text moves the cursor up, so that what follows may erase its last lines. */
export function redraws(text: string): boolean {
  return CURSOR_UP.test(text);
}

/** Text as a reader would see it, without escapes, invisible characters and overwritten progress. */
export function clean(text: string): string {
  if (!CONTROL.test(text)) return text;
  return redraws(text) ? cleanRedrawn(text) : cleanLines(text);
}
