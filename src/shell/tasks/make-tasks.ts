import { statOf } from '../../system/lenient-files.ts';
import { readOptions } from '../options.ts';
import { resolveFrom } from '../words.ts';
import { expandMake, type Makefile, type Reading, readMakefile } from './makefile.ts';
import type { Task, TaskCall } from './task.ts';

const MAX_TARGETS = 20_000;

/** A target's prerequisites and recipe. A guess takes them from a pattern rule where it has no recipe of its own. */
function ruleFor(target: string, makefile: Makefile): { needs: string[]; lines: string[] } {
  let { needs = [], recipe = [] } = makefile.targets.get(target) ?? {};
  let stem = '';
  for (const [pattern, rule] of recipe.length > 0 || makefile.reading === 'certain' ? [] : makefile.targets) {
    const [head = '', tail] = pattern.split('%');
    if (tail === undefined || !target.startsWith(head) || !target.endsWith(tail) || rule.recipe.length === 0) continue;
    stem = target.slice(head.length, target.length - tail.length);
    // With a bare `%`, each prerequisite would match again.
    needs = [...(pattern === '%' ? [] : rule.needs.map((need) => need.replace('%', stem))), ...needs];
    recipe = rule.recipe;
    break;
  }
  const automatic = new Map(Object.entries({ '@': target, '*': stem, '<': needs[0] ?? '', '^': needs.join(' ') }));
  const lines = recipe.map((line) => expandMake(line, makefile, automatic).replace(/^[@+\s-]+/, ''));
  return { needs, lines: makefile.targets.has('.ONESHELL') ? [lines.join('\n')] : lines };
}

/** The recipe lines that a call of make runs, in order, and the makefiles that hold them. */
export function makeTasks({ args, cwd, read }: TaskCall, reading: Reading): { tasks: Task[]; files: string[] } {
  const options = readOptions(args, '-C --directory -f --file --makefile -I -o -W');
  if (options.has('-n --dry-run --just-print -q')) return { tasks: [], files: [] };
  const dir = options.values('-C --directory').reduce(resolveFrom, cwd);
  const settings = options.operands.filter((word) => word.includes('='));
  const given = new Map(settings.map((word) => [word.slice(0, word.indexOf('=')), word.slice(word.indexOf('=') + 1)]));
  const makefile = readMakefile(dir, { read, reading, given, named: options.values('-f --file --makefile') });
  const goals = options.operands.filter((word) => !word.includes('=') && !/^\d+$/.test(word));
  const first = [...makefile.targets.keys()].find((name) => !/^\.|%/.test(name));
  const fallback = expandMake(makefile.variables.get('.DEFAULT_GOAL') ?? first ?? '', makefile);
  // The rule for a file that is there already runs only when that file is stale.
  const runs = (need: string): boolean => reading !== 'certain' || !statOf(resolveFrom(dir, need))?.isFile();

  const tasks: Task[] = [];
  const seen = new Set<string>();
  const stack: (string | Task)[] = goals.length > 0 ? goals.reverse() : [fallback];
  for (let next = stack.pop(); next !== undefined; next = stack.pop()) {
    if (typeof next !== 'string') tasks.push(next);
    else if (!seen.has(next) && seen.size < MAX_TARGETS) {
      seen.add(next);
      const { needs, lines } = ruleFor(next, makefile);
      const origin = `the make target "${next}"`;
      stack.push(...[...needs.filter(runs), ...lines.map((text) => ({ text, cwd: dir, origin }))].reverse());
    }
  }
  return { tasks, files: makefile.files };
}
