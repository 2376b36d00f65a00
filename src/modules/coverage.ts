import path from 'node:path';
import { mayHoldTests } from '../languages/file-kinds.ts';
import { countTestCases } from '../languages/reading/test-cases.ts';
import { importFinder } from './imports.ts';
import type { Module, ModuleMap } from './modules.ts';
import { indexSources, stemOf } from './source-index.ts';

/** Tests that lie in a wanted module or are named after one come first, so the search usually ends at once. */
function likeliestFirst(map: ModuleMap, wanted: Set<Module>): string[] {
  const names = new Set([...wanted].map(({ name }) => path.posix.basename(stemOf(name))));
  const isLikely = (file: string): boolean =>
    file.split(/[/._]/).some((word) => names.has(word)) || map.modulesOf(file).some((module) => wanted.has(module));
  const tests = map.files.filter(mayHoldTests);
  return [...new Set([...tests.filter(isLikely), ...tests])];
}

/**
 * Each module's tests, counted up to `enough`: its configured ones, else the test cases that lie in it or reach it
 * by imports. A source that enough tests reach is not walked again, which keeps the search linear.
 */
export function countModuleTests(map: ModuleMap, modules: Module[], enough: number): Map<Module, number> {
  const counts = new Map(modules.map((module) => [module, Math.min(module.tests.length, enough)]));
  const wanted = new Set(modules.filter(({ tests }) => tests.length === 0));
  if (wanted.size === 0) return counts;
  const index = indexSources(map);
  const findImports = importFinder(index);
  const imports = new Map<string, string[]>();
  const reachedBy = new Map<string, number>();

  for (const test of likeliestFirst(map, wanted)) {
    // Counting parses the file, so it waits until the file is seen to reach a wanted module.
    let cases: number | undefined;
    const reached = new Set([test]);
    const credited = new Set<Module>();
    for (const file of reached) {
      for (const module of map.modulesOf(file)) {
        if (!wanted.has(module) || credited.has(module)) continue;
        credited.add(module);
        cases ??= countTestCases(test, index.read(test));
        counts.set(module, Math.min((counts.get(module) ?? 0) + cases, enough));
        if (counts.get(module) === enough) wanted.delete(module);
      }
      if (wanted.size === 0) return counts;
      if (cases === 0) break;
      if ((reachedBy.get(file) ?? 0) >= enough) continue;
      if (!imports.has(file)) imports.set(file, findImports(file, index.read(file)));
      for (const imported of imports.get(file) ?? []) reached.add(imported);
    }
    // Sources that lead to no wanted module need no second walk either.
    for (const file of reached) reachedBy.set(file, (reachedBy.get(file) ?? 0) + (cases ?? enough));
  }
  return counts;
}
