import type { StructuredPatchHunk } from 'diff';

export interface DiffStyle {
  /** Unchanged lines around each change. */
  context: number;
  /** A file of at most this many lines is shown whole. */
  wholeUpTo: number;
  /** Each line starts with its number in the new file. */
  numbered: boolean;
}

/** The search takes time as the square of this. A file with more edits is shown as replaced. */
const MAX_EDITS = 2000;
const DELETED_LINES_SHOWN = 400;

function linesOf(text: string): string[] {
  return text === '' ? [] : text.replace(/\n$/, '').split('\n');
}

function replacement(old: string[], now: string[]): StructuredPatchHunk {
  const lines = [...old.map((line) => `-${line}`), ...now.map((line) => `+${line}`)];
  const [oldStart, newStart] = [Math.min(old.length, 1), Math.min(now.length, 1)];
  return { oldStart, oldLines: old.length, newStart, newLines: now.length, lines };
}

function hunksOf(before: string, after: string, { context, wholeUpTo }: DiffStyle): StructuredPatchHunk[] {
  const [old, now] = [linesOf(before), linesOf(after)];
  if (old.length === 0 || now.length === 0) return [replacement(old, now)];
  // Required here, so that a report without test edits does not load it.
  const { structuredPatch }: typeof import('diff') = require('diff');
  const options = { context: now.length <= wholeUpTo ? wholeUpTo : context, maxEditLength: MAX_EDITS };
  return structuredPatch('', '', before, after, '', '', options)?.hunks ?? [replacement(old, now)];
}

function render({ oldStart, oldLines, newStart, newLines, lines }: StructuredPatchHunk, numbered: boolean): string[] {
  const width = String(newStart + newLines).length;
  let next = newStart;
  const withNumber = (line: string): string => `${String(/^[-\\]/.test(line) ? '' : next++).padStart(width)} ${line}`;
  return [`@@ -${oldStart},${oldLines} +${newStart},${newLines} @@`, ...(numbered ? lines.map(withNumber) : lines)];
}

/** The hunks of one file's unified diff, as lines. A text is null where the file does not exist. */
export function diffLines(before: string | null, after: string | null, style: DiffStyle): string[] {
  if ((before ?? '') === (after ?? '')) return ['(no difference in the text that can be shown)'];
  const lines = hunksOf(before ?? '', after ?? '', style).flatMap((hunk) => render(hunk, style.numbered));
  const hidden = after === null ? lines.length - 1 - DELETED_LINES_SHOWN : 0;
  return hidden > 0 ? [...lines.slice(0, -hidden), `(and ${hidden} more lines of this deleted file)`] : lines;
}
