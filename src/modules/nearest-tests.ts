import path from 'node:path';
import { isSourceFile, isTestFile, kindOf, mayHoldTests } from '../languages/file-kinds.ts';
import type { SourceIndex } from '../languages/language.ts';
import { languageOf } from '../languages/languages.ts';
import { importFinder } from './imports.ts';
import { findPackages } from './layout.ts';
import { listFiles } from './modules.ts';
import { indexSources, stemOf } from './source-index.ts';

const { basename, dirname } = path.posix;

const GENERIC_WORDS = new Set(['test', 'tests', 'spec', 'src', 'lib', 'main']);

/** `parseOptions`, `parse_options` and `option.parse.test` have the same words. */
export function wordsOf(name: string): string[] {
  const words = (name.match(/[A-Z]+(?![a-z])|[A-Z]?[a-z]+\d*|\d+/g) ?? []).map((word) => word.toLowerCase());
  return words.filter((word) => !GENERIC_WORDS.has(word)).map((word) => word.replace(/(?<=...)s$/, ''));
}

export function nameOf(file: string): string[] {
  return wordsOf(basename(stemOf(file)));
}

/** Who uses each file, among all that the tests lead to, and which of the tests declare a test case. */
function readUsers(index: SourceIndex, tests: string[], changed: string[]) {
  const findImports = importFinder(index);
  const isData = (file: string): boolean => !isSourceFile(file) && kindOf(file) !== 'doc';
  const data = new Map(changed.filter(isData).map((file) => [basename(file), file]));
  const users = new Map<string, string[]>();
  const withCases = new Set<string>();
  const reached = new Set(tests);
  for (const file of reached) {
    const text = index.read(file);
    if (mayHoldTests(file) && text.search(languageOf(file).test ?? /\S/) >= 0) withCases.add(file);
    const imported = findImports(file, text);
    for (const source of imported) reached.add(source);
    // Data is reached by its name, and a snapshot by that of its test.
    const words = data.size > 0 ? [`${basename(file)}.snap`, ...(text.match(/[\w.-]+/g) ?? [])] : [];
    for (const used of [...imported, ...words.flatMap((word) => data.get(word) ?? [])]) {
      const known = users.get(used) ?? [];
      if (known.push(file) === 1) users.set(used, known);
    }
  }
  return { users, withCases };
}

function distancesFrom(changed: string[], users: Map<string, string[]>): Map<string, number> {
  const distances = new Map(changed.map((file) => [file, 0]));
  for (const [file, distance] of distances) {
    for (const user of users.get(file) ?? []) if (!distances.has(user)) distances.set(user, distance + 1);
  }
  return distances;
}

function foldersOf(file: string): string[] {
  const folder = dirname(file);
  return folder === '.' ? [] : [folder, ...foldersOf(folder)];
}

/**
 * The test files that reach the changed ones, nearest first: the changed tests, those named after a changed file, then
 * by the number of imports between them. Paths are from `top`.
 */
export function nearestTests(top: string, changed: string[]): string[] {
  if (changed.length === 0) return [];
  // A deleted file is still imported.
  const files = [...new Set([...listFiles(top, { untracked: true }), ...changed])];
  const index = indexSources({ root: top, files, packages: findPackages(files) });
  const tests = files.filter(mayHoldTests);
  const { users, withCases } = readUsers(index, tests, changed);
  const distances = distancesFrom(changed, users);
  const names = new Set(changed.map((file) => nameOf(file).join()));
  const words = new Set(changed.flatMap(nameOf));
  const folders = new Set(changed.flatMap(foldersOf));

  const rank = (file: string): number[] => {
    const [name, distance] = [nameOf(file), distances.get(file) ?? 0];
    return [
      // A file with no test case is most likely a helper.
      withCases.has(file) || isTestFile(basename(file)) ? 0 : 1,
      distance === 0 ? 0 : 1,
      -foldersOf(file).filter((folder) => folders.has(folder)).length * Number(names.has(name.join())),
      names.has(name.join()) ? 0 : 1,
      distance,
      -name.filter((word) => words.has(word)).length,
      -foldersOf(file).filter((folder) => folders.has(folder)).length,
    ];
  };
  const holdsTests = (file: string): boolean => withCases.has(file) || (isTestFile(file) && index.read(file) !== '');
  return tests
    .filter((file) => distances.has(file) && holdsTests(file))
    .map((file) => ({ file, keys: rank(file) }))
    .sort((a, b) => a.keys.map((key, at) => key - (b.keys[at] ?? 0)).find(Boolean) ?? 0)
    .map(({ file }) => file);
}
