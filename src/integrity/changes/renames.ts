import { type Code, importsOf, replaceSpans } from '../../languages/reading/code.ts';
import type { TestCase } from '../../languages/reading/test-cases.ts';
import { type NameChanges, wordsOf } from './name-changes.ts';

// When source is renamed or moved, the original tests cannot even load. They are replayed with the new names, and
// with nothing else of the new tests: a value in a string or a number is never taken for a name.

const NAMES_A_MODULE = /\b(?:require|require_relative|import|mock|doMock|patch|setattr|from)\b[^\n]{0,20}$/;
/** The words of an import that say how it is written, not what it brings. */
const IMPORT_SYNTAX = /^(?:import|from|as|const|let|var|require|await|type|node|[cm]?[jt]sx?)$/;
const MAX_DIFF_TOKENS = 2000;

/** An original test, and what it became in another file. */
export type Departure = [original: TestCase, successor: TestCase];

function importTexts(code: Code): string[] {
  return importsOf(code).map(({ text }) => text);
}

/** The names that the new tests use exactly where the old ones used a name that the source has lost. */
function findRenames(before: string, after: string, { left, vacated, arrived }: NameChanges): Map<string, string> {
  const isLost = (word: string): boolean => left.has(word) || vacated.has(word);
  const renames = new Map<string, string>();
  const [old, now] = [wordsOf(before), wordsOf(after)];
  if (!old.some(isLost)) return renames;
  // Required here, so that a stop without renames does not load it.
  const { diffArrays }: typeof import('diff') = require('diff');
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

/** Whether the old imports had to change: they name what the source has lost, or only their syntax differs. */
function hasStaleImports(before: Code, after: Code, { left, missing, modules }: NameChanges): boolean {
  const [old, now] = [new Set(importTexts(before)), new Set(importTexts(after))];
  const wordsOnlyIn = (some: Set<string>, others: Set<string>): string[] =>
    [...some].flatMap((text) => (others.has(text) ? [] : wordsOf(text))).filter((word) => !IMPORT_SYNTAX.test(word));
  const [dropped, added] = [wordsOnlyIn(old, now), wordsOnlyIn(now, old)];
  if (dropped.some((word) => left.has(word))) return true;
  if (dropped.some((word) => missing.has(word)))
    return added.some((word) => modules.has(word) && !dropped.includes(word));
  // A path that only gained or lost a `../` has moved with its file, and the original still needs the old one.
  const shape = (texts: Set<string>): string => String([...texts].join().match(/\.\.?\//g));
  return dropped.length > 0 && dropped.join() === added.join() && shape(old) === shape(now);
}

export function importsAreOutdated(before: Code, after: Code, nameChanges: NameChanges): boolean {
  const namesWhatLeft = wordsOf(importTexts(before).join()).some((word) => nameChanges.left.has(word));
  return namesWhatLeft || hasStaleImports(before, after, nameChanges);
}

/** What `departed` tests need of the imports in their new files. */
function importsOfHeirs(departed: Departure[], after: Code, { arrived }: NameChanges): string[] {
  const known = new Set(importTexts(after));
  const heirs = new Set(departed.map(([, successor]) => successor.code));
  const isNeeded = (text: string): boolean => !known.has(text) && wordsOf(text).some((word) => arrived.has(word));
  return [...new Set([...heirs].flatMap(importTexts))].filter(isNeeded);
}

/**
 * The original test code, with the imports and names that the source's renames force on it. A test that has `departed`
 * shows its renames in another file.
 */
export function carryRenames(before: Code, after: Code, nameChanges: NameChanges, departed: Departure[] = []): string {
  const renames = new Map([
    ...findRenames(before.text, after.text, nameChanges),
    ...departed.flatMap(([original, successor]) => [...findRenames(original.body, successor.body, nameChanges)]),
  ]);
  const newImports = [...importTexts(after), ...importsOfHeirs(departed, after, nameChanges)];
  const rename = (text: string): string => text.replace(/\w+/g, (word) => renames.get(word) ?? word);
  const imports = hasStaleImports(before, after, nameChanges) ? importsOf(before) : [];
  const names = before.tokens.filter(
    ({ kind, start }) =>
      kind === 'word' || (kind === 'literal' && NAMES_A_MODULE.test(before.text.slice(Math.max(0, start - 40), start))),
  );
  return replaceSpans(before.text, [...imports, ...names], (span) => {
    if ('kind' in span) return rename(before.text.slice(span.start, span.end));
    return span === imports[0] ? newImports.join('\n') : '';
  });
}
