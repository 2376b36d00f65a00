import { statOf } from '../../system/lenient-files.ts';
import { readOptions } from '../options.ts';
import { resolveFrom } from '../words.ts';
import { expandMake, type Makefile, type Reading, readMakefile } from './makefile.ts';
import type { Task, TaskCall } from './task.ts';

const MAX_TARGETS = 20_000;
const MAX_PATTERNS = 100;
const MAX_STEM_CHARS = 256;

/** A target's prerequisites and recipe. With no recipe of its own, it takes those of the first pattern rule that fits. */
function ruleFor(target: string, patterns: string[], makefile: Makefile): { needs: string[]; lines: string[] } {
  let { needs = [], recipe = [] } = makefile.targets.get(target) ?? {};
  let stem = '';
  for (const pattern of target.length < MAX_STEM_CHARS ? patterns : []) {
    if (recipe.length > 0) break;
    const [head = '', tail = ''] = pattern.split('%');
    const rule = makefile.targets.get(pattern);
    if (!rule?.recipe.length || !target.startsWith(head) || !target.endsWith(tail)) continue;
    stem = target.slice(head.length, target.length - tail.length);
    needs = [...rule.needs.map((need) => need.replace('%', stem)), ...needs];
    recipe = rule.recipe;
  }
  const automatic = new Map(Object.entries({ '@': target, '*': stem, '<': needs[0] ?? '', '^': needs.join(' ') }));
  const lines = recipe.map((line) => expandMake(line, makefile, automatic).replace(/^[@+\s-]+/, ''));
  return { needs, lines: makefile.targets.has('.ONESHELL') ? [lines.join('\n')] : lines };
}

/** The recipe lines that a call of make runs, in order, and the makefiles that hold them. */
export function makeTasks(
  { args, cwd, read }: TaskCall,
  reading: Reading,
): { tasks: Task[] } & Pick<Makefile, 'files' | 'hasChoices'> {
  const options = readOptions(args, '-C --directory -f --file --makefile -I -o -W');
  if (options.has('-n --dry-run --just-print -q')) return { tasks: [], files: [] };
  const dir = options.values('-C --directory').reduce(resolveFrom, cwd);
  const settings = options.operands.filter((word) => word.includes('='));
  const given = new Map(settings.map((word) => [word.slice(0, word.indexOf('=')), word.slice(word.indexOf('=') + 1)]));
  const makefile = readMakefile(dir, { read, reading, given, named: options.values('-f --file --makefile') });
  const named = options.operands.filter((word) => !word.includes('=') && !/^\d+$/.test(word));
  const names = [...makefile.targets.keys()];
  const first = names.find((name) => !/^\.|%/.test(name));
  const fallback = expandMake(makefile.variables.get('.DEFAULT_GOAL') ?? first ?? '', makefile);
  const goals = named.length > 0 ? named : [fallback];
  // The rule for a file that is there already runs only when that file is stale.
  const runs = (target: string): boolean =>
    reading !== 'certain' || goals.includes(target) || !statOf(resolveFrom(dir, target))?.isFile();

  const patterns = reading === 'certain' ? [] : names.filter((name) => name.includes('%')).slice(0, MAX_PATTERNS);

  const tasks: Task[] = [];
  const seen = new Set<string>();
  const stack: (string | Task)[] = goals.toReversed();
  for (let next = stack.pop(); next !== undefined; next = stack.pop()) {
    if (typeof next !== 'string') tasks.push(next);
    else if (!seen.has(next) && seen.size < MAX_TARGETS) {
      seen.add(next);
      if (!runs(next)) continue;
      const { needs, lines } = ruleFor(next, patterns, makefile);
      for (const text of lines.reverse()) stack.push({ text, cwd: dir, kind: 'make target', name: next });
      for (const need of needs.toReversed()) if (!seen.has(need)) stack.push(need);
    }
  }
  return { ...makefile, tasks };
}
