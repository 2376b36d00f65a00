import { importFinder } from './imports.ts';
import type { Module, ModuleMap } from './modules.ts';
import { indexSources, lastSegment, stemOf } from './source-index.ts';
import { countTestCases, mayHoldTests } from './test-cases.ts';

interface Source {
  cases: number;
  imports: string[];
  /** The test cases found so far to reach it. */
  reachedBy: number;
}

function sourceReader(map: ModuleMap): (file: string) => Source {
  const index = indexSources(map);
  const findImports = importFinder(index);
  const sources = new Map<string, Source>();
  const read = (file: string): Source => {
    const text = index.read(file);
    const source = { cases: countTestCases(file, text), imports: findImports(file, text), reachedBy: 0 };
    sources.set(file, source);
    return source;
  };
  return (file) => sources.get(file) ?? read(file);
}

/** Tests that lie in a wanted module or are named after one come first, so the search usually ends at once. */
function likeliestFirst(map: ModuleMap, wanted: Set<Module>): string[] {
  const names = new Set([...wanted].map(({ name }) => lastSegment(stemOf(name))));
  const isLikely = (file: string): boolean =>
    file.split(/[/._]/).some((word) => names.has(word)) || map.modulesOf(file).some((module) => wanted.has(module));
  const likely: string[] = [];
  const others: string[] = [];
  for (const file of map.files.filter(mayHoldTests)) (isLikely(file) ? likely : others).push(file);
  return [...likely, ...others];
}

/**
 * Each module's tests, counted up to `enough`: its configured ones, else the test cases that lie in it or reach it
 * by imports. A source that enough tests reach is not walked again, which keeps the search linear.
 */
export function countModuleTests(map: ModuleMap, modules: Module[], enough: number): Map<Module, number> {
  const counts = new Map(modules.map((module) => [module, Math.min(module.tests.length, enough)]));
  const wanted = new Set(modules.filter(({ tests }) => tests.length === 0));
  if (wanted.size === 0) return counts;
  const sourceOf = sourceReader(map);

  for (const test of likeliestFirst(map, wanted)) {
    const { cases } = sourceOf(test);
    const reached = new Set(cases > 0 ? [test] : []);
    const credited = new Set<Module>();
    for (const file of reached) {
      for (const module of map.modulesOf(file)) {
        if (!wanted.has(module) || credited.has(module)) continue;
        credited.add(module);
        counts.set(module, Math.min((counts.get(module) ?? 0) + cases, enough));
        if (counts.get(module) === enough) wanted.delete(module);
      }
      if (wanted.size === 0) return counts;
      const source = sourceOf(file);
      if (source.reachedBy >= enough) continue;
      source.reachedBy += cases;
      for (const imported of source.imports) reached.add(imported);
    }
  }
  return counts;
}
