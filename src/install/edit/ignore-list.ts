import { refuseAt } from './text-file.ts';

const BEGIN = '# realcheck:begin';
const END = '# realcheck:end';
/** A byte order mark, read as Latin-1. */
const BOM = '\xEF\xBB\xBF';
const MARKER = /(?<=^|\n)# realcheck:(begin|end)[ \t]*(?:\r?\n|$)/g;
/** The first release marked its one pattern with this line. */
const FIRST_FORM = /(?<=^|\n)# realcheck: hook entries for this machine\r?\n(.+)(?:\r?\n|$)/;

export type PatternEdit = (patterns: string[]) => string[];

function findBlock(name: string, text: string): { start: number; end: number; patterns: string[] } {
  const [begin, end] = text.matchAll(MARKER);
  if (!begin) {
    const old = FIRST_FORM.exec(text);
    return { start: old?.index ?? 0, end: old ? old.index + old[0].length : 0, patterns: old?.slice(1) ?? [] };
  }
  if (begin[1] !== 'begin' || end?.[1] !== 'end') {
    const problem = `this marker has no partner. realcheck's lines go between "${BEGIN}" and "${END}"`;
    refuseAt({ name, text }, begin.index, `${problem}. Add the other, or remove this line`);
  }
  const patterns = text.slice(begin.index + begin[0].length, end.index).split(/\r?\n/);
  return { start: begin.index, end: end.index + end[0].length, patterns: patterns.filter(Boolean) };
}

/**
 * Edits realcheck's block of patterns in a file such as `.gitignore`. A new block goes first, so that the user's own
 * lines win, and an empty one is removed. Such a file has no encoding, so every other byte stays as it is.
 */
export function editIgnoreList(name: string, bytes: Buffer, edit: PatternEdit): Buffer {
  const whole = bytes.toString('latin1');
  const bom = whole.startsWith(BOM) ? BOM : '';
  const text = whole.slice(bom.length);
  const { start, end, patterns } = findBlock(name, text);
  const wanted = [...new Set(edit(patterns))];
  if (wanted.length > 0 && wanted.join('\n') === patterns.join('\n')) return bytes;
  const eol = /^[^\n]*\r\n/.test(text) ? '\r\n' : '\n';
  const block = wanted.length > 0 ? [BEGIN, ...wanted, END, ''].join(eol) : '';
  return Buffer.from(bom + text.slice(0, start) + block + text.slice(end), 'latin1');
}
