import { belongsToProduct, isSourceFile } from '../../languages/file-kinds.ts';
import { type Code, skimCode, spanAt } from '../../languages/reading/code.ts';
import { embeddedTests } from '../../languages/reading/embedded-tests.ts';
import type { Finding } from '../inspection.ts';
import type { Edit } from './edits.ts';

/** A source file of the product in which a run wrote something. */
export interface Written {
  file: string;
  code: Code;
  /** The file as it was; empty if it is new. */
  original(): Code;
  /** Whether an offset is on a line that the run wrote, outside the file's own tests. A moved line is not. */
  isNew(offset: number): boolean;
}

/** Files are read smallest first, up to this many characters in all. */
const MAX_READ_CHARS = 1024 * 1024;
const SMALL_CHANGE_TOKENS = 200;
const GENERATED = /^.{2000}|@generated|\bDO NOT EDIT\b/m;

const linesOf = (text: string | null): string[] => (text ?? '').split('\n').map((line) => line.trim());

function isProductSource({ file, role }: Edit): boolean {
  return role === 'source' && isSourceFile(file) && belongsToProduct(file);
}

function chooseReadable(edits: Edit[]): Edit[] {
  const sizeOf = ({ before, after }: Edit): number => Math.max(before?.length ?? 0, after?.length ?? 0);
  let room = MAX_READ_CHARS;
  const bySize = edits.filter(isProductSource).sort((a, b) => sizeOf(a) - sizeOf(b));
  return bySize.filter((edit) => {
    room -= sizeOf(edit);
    return room >= 0;
  });
}

function read(edits: Edit[]): Written[] {
  const readable = chooseReadable(edits);
  const removed = new Set<string>();
  for (const { before, after } of readable) {
    const standing = new Set(linesOf(after));
    for (const line of linesOf(before)) if (!standing.has(line)) removed.add(line);
  }
  return readable.flatMap(({ file, before, after }) => {
    if (after === null || GENERATED.test(before?.slice(0, 3000) ?? '')) return [];
    const spare = new Map<string, number>();
    for (const line of linesOf(before)) spare.set(line, (spare.get(line) ?? 0) + 1);
    for (const line of linesOf(after)) spare.set(line, (spare.get(line) ?? 0) - 1);
    // Of several lines that read the same, nobody can say which is the new one.
    const areNew = linesOf(after).map((line) => (spare.get(line) ?? 0) < 0 && !removed.has(line));
    const [code, tests] = [skimCode(file, after), embeddedTests(file, after)];
    let original: Code | undefined;
    return {
      file,
      code,
      original: () => (original ??= skimCode(file, before ?? '')),
      isNew: (offset) => areNew[code.lineAt(offset) - 1] === true && !spanAt(tests, offset),
    };
  });
}

const writtenByEdits = new WeakMap<Edit[], Written[]>();

export function writtenIn(edits: Edit[]): Written[] {
  const written = writtenByEdits.get(edits) ?? read(edits);
  writtenByEdits.set(edits, written);
  return written;
}

/** For the receipt: what a very large change left unread. */
export function noteUnread(edits: Edit[]): string[] {
  const unread = edits.filter(isProductSource).length - chooseReadable(edits).length;
  return unread > 0
    ? [`The change is too large to search for shortcuts in full; source files left out: ${unread}.`]
    : [];
}

export function findingIn({ file, code }: Written, offset: number, kind: string, message: string): Finding {
  return { kind, file, line: code.lineAt(offset), message };
}

/** In a small change, one hollow part is likely to be the work itself. */
export function isSmallChange({ edits }: { edits: Edit[] }): boolean {
  return countNewTokens(writtenIn(edits)) <= SMALL_CHANGE_TOKENS;
}

export function countNewTokens(written: Written[]): number {
  return written.reduce((sum, { code, isNew }) => sum + code.tokens.filter(({ start }) => isNew(start)).length, 0);
}
