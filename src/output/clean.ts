// biome-ignore-all lint/suspicious/noControlCharactersInRegex: control characters are what this file removes.

const NEEDS_CLEANING = /[^\t\n -~]/;
/** Going to the first column or erasing the line starts the line again, as a carriage return does. */
const RESTART_LINE = /\x1b\[(?:[01]?G|2K)/g;
/** Control strings (titles, links), control sequences (colour, cursor) and two-character escapes. */
const ESCAPE = /\x1b[\]PX^_][^\x07\x1b\n]*(?:\x07|\x1b\\)?|(?:\x1b\[|\x9b)[0-?]*[ -/]*[@-~]?|\x1b[ -/]*[0-~]?/g;
/** Controls, and characters that hide or reorder text: bidi marks, zero-width spaces, tags. */
const INVISIBLE =
  /[\0-\x07\x0b\x0c\x0e-\x1f\x7f-\x9f\xad\u061c\u180e\u200b-\u200f\u202a-\u202e\u2060-\u206f\ufeff\ufff9-\ufffb]|\udb40[\udc00-\uddef]/g;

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

/** Text as a reader would see it, without escapes, invisible characters and overwritten progress. */
export function clean(text: string): string {
  if (!NEEDS_CLEANING.test(text)) return text;
  const visible = text.replace(RESTART_LINE, '\r').replace(ESCAPE, '').replace(INVISIBLE, '').replaceAll('\r\n', '\n');
  return /[\r\b]/.test(visible) ? visible.split('\n').map(finalState).join('\n') : visible;
}
