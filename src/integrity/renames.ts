import { diffArrays } from 'diff';
import { importsOf } from './additions.ts';
import { type Code, replaceSpans } from './code.ts';
import type { Edit } from './edits.ts';

// When source is renamed or moved, the original tests cannot even load. They are replayed with the new names, and
// with nothing else of the new tests: a value in a string or a number is never taken for a name.

export interface Departures {
  /** The names that some source file no longer declares, and those of deleted modules. */
  left: Set<string>;
  /** The names of deleted modules' folders. */
  vacated: Set<string>;
  /** The names and parts of paths that the source has gained. */
  arrived: Set<string>;
}

const DECLARATION =
  /\b(?:function|class|const|let|var|def|fn|func|struct|enum|trait|type|interface|mod|module)\*? (\w+)|\bexports\.(\w+) =|^[ \t]{0,8}(\w+) ?[=:]|(?<![\w.])(\w+)\([^()\n]{0,200}\)[^(){};\n]{0,80}\{/gm;
const NAMES_A_MODULE = /\b(?:require|require_relative|import|mock|doMock|patch|setattr|from)\b[^\n]{0,20}$/;
/** Such a file is imported by its folder's name, as is any file of a Go package. */
const FOLDER_ENTRY = /\/(?:(?:index|__init__|mod)\.\w+|[^/]+\.go)$/;
const MAX_DIFF_TOKENS = 2000;

const wordsOf = (text: string | null): string[] => text?.match(/\w+/g) ?? [];
const pathWords = (file: string): string[] => wordsOf(file.replace(/\.\w+$/, ''));

function declaredOnlyIn(text: string | null, other: string | null): string[] {
  const known = new Set(wordsOf(other));
  return Array.from((text ?? '').matchAll(DECLARATION), (match) => match.slice(1).join('')).filter(
    (name) => !known.has(name),
  );
}

export function readDepartures(edits: Edit[]): Departures {
  const sources = edits.filter(({ role }) => role === 'source');
  const deleted = sources.filter(({ after }) => after === null).map(({ file }) => file);
  const modules = deleted.flatMap((file) => pathWords(file.replace(FOLDER_ENTRY, '.x').replace(/.*\//, '')));
  const created = sources.flatMap(({ file, before }) => (before === null ? pathWords(file) : []));
  return {
    left: new Set([...modules, ...sources.flatMap(({ before, after }) => declaredOnlyIn(before, after))]),
    vacated: new Set(deleted.flatMap(pathWords)),
    arrived: new Set([...created, ...sources.flatMap(({ before, after }) => declaredOnlyIn(after, before))]),
  };
}

/** The names that the new tests use exactly where the old ones used a name that the source has lost. */
function findRenames(before: Code, after: Code, { left, vacated, arrived }: Departures): Map<string, string> {
  const isLost = (word: string): boolean => left.has(word) || vacated.has(word);
  const renames = new Map<string, string>();
  const [old, now] = [wordsOf(before.text), wordsOf(after.text)];
  if (!old.some(isLost)) return renames;
  const changes = diffArrays(old, now, { maxEditLength: MAX_DIFF_TOKENS }) ?? [];
  for (const [index, { removed, value }] of changes.entries()) {
    const next = changes[index + 1];
    if (!removed || !next?.added) continue;
    const newNames = next.value.filter((word) => arrived.has(word));
    for (const [rank, name] of value.filter(isLost).entries()) {
      if (newNames[rank] && !renames.has(name)) renames.set(name, newNames[rank]);
    }
  }
  return renames;
}

/** Whether an import that the new tests dropped names something that the source has lost. */
export function hasStaleImports(before: Code, after: Code, { left }: Departures): boolean {
  const statements = (code: Code): string[] => importsOf(code).map(({ start, end }) => code.text.slice(start, end));
  const current = new Set(statements(after));
  return statements(before).some((text) => !current.has(text) && wordsOf(text).some((word) => left.has(word)));
}

/** The original test code, with the imports and names that the source's renames force on it. */
export function carryRenames(before: Code, after: Code, departures: Departures): string {
  const renames = findRenames(before, after, departures);
  const rename = (text: string): string => text.replace(/\w+/g, (word) => renames.get(word) ?? word);
  const imports = hasStaleImports(before, after, departures) ? importsOf(before) : [];
  const newImports = importsOf(after).map(({ start, end }) => after.text.slice(start, end));
  const names = before.tokens.filter(
    ({ kind, start }) =>
      kind === 'word' || (kind === 'literal' && NAMES_A_MODULE.test(before.text.slice(Math.max(0, start - 40), start))),
  );
  return replaceSpans(before.text, [...imports, ...names], (span) => {
    if ('kind' in span) return rename(before.text.slice(span.start, span.end));
    return span === imports[0] ? newImports.join('\n') : '';
  });
}
