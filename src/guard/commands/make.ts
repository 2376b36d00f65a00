import { expandMake, parseMakefile } from '../../shell/tasks/makefile.ts';
import { statOf } from '../../system/lenient-files.ts';
import type { Call, Handlers } from '../interpret/call.ts';
import { readOptions } from '../interpret/options.ts';
import { followOnce, fork, resolveIn } from '../interpret/scope.ts';
import { knownText } from '../paths/contents.ts';

function make(call: Call): void {
  const options = readOptions(call.args, '-C --directory -f --file -I -o -W');
  if (options.has('-n --dry-run --just-print -q')) return;
  const base = fork(call.scope, { unseenVariables: true });
  for (const dir of options.values('-C --directory')) base.cwd = resolveIn(base, dir);
  const [named] = options.values('-f --file');
  const text = named ? knownText(base, named) : (knownText(base, 'Makefile') ?? knownText(base, 'GNUmakefile'));
  if (text === undefined) return;

  const settings = options.operands.filter((word) => word.includes('='));
  const given = new Map(settings.map((word) => [word.slice(0, word.indexOf('=')), word.slice(word.indexOf('=') + 1)]));
  const builtIn = { MAKE: 'make', RM: 'rm -f', CURDIR: base.cwd, PWD: base.cwd, HOME: '~' };
  const makefile = parseMakefile(text, given);
  const variables = new Map([...Object.entries(builtIn), ...makefile.variables]);
  const goals = options.operands.filter((word) => !word.includes('=') && !/^\d+$/.test(word));
  const fallback = variables.get('.DEFAULT_GOAL') ?? [...makefile.targets.keys()].find((name) => !/^\.|%/.test(name));

  // A Set's iteration also reaches what is added on the way, and each target only once.
  const wanted = new Set(goals.length > 0 ? goals : [fallback ?? '']);
  for (const target of wanted) {
    const rule = makefile.targets.get(target);
    // The rule for a file that is there already runs only when that file is stale.
    for (const need of rule?.needs ?? []) if (!statOf(resolveIn(base, need))?.isFile()) wanted.add(need);
    const steps = (rule?.recipe ?? []).map((line) => expandMake(line, variables).replace(/^[@+\s-]+/, ''));
    followOnce(base, `make ${base.cwd} ${target}`, () => {
      for (const step of makefile.targets.has('.ONESHELL') ? [steps.join('\n')] : steps) {
        call.shell(step, fork(base, { origin: `the make target "${target}"` }));
      }
    });
  }
}

export const MAKE: Handlers = { 'make gmake': make };
