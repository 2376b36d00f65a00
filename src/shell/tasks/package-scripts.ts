import path from 'node:path';
import { parseJson } from '../../project/formats/stored.ts';
import { findUp } from '../../project/paths.ts';
import { smallText } from '../../system/lenient-files.ts';
import { stringsOf, valueAt } from '../../system/parse-data.ts';
import { isListed } from '../../system/patterns.ts';
import { shellQuote } from '../../system/shell-quote.ts';
import { readOptions } from '../options.ts';
import { MAX_PATTERN_CHARS, matchesWildcard } from '../wildcard.ts';
import { resolveFrom } from '../words.ts';
import type { ReadFile, Task, TaskCall } from './task.ts';
import { memberFolders } from './workspaces.ts';

const FOLDER_FLAGS = '--prefix -C --dir --cwd';
const WORKSPACE_FLAGS = '--workspace --filter -F --scope';
/** Subcommands that are the manager's own, even if a script has the same name. */
const OWN_COMMANDS =
  'install i ci add remove rm uninstall update up link unlink init pack version audit why info list ls';

interface Package {
  dir: string;
  name: string;
  scripts: Map<string, string>;
}

/** The scripts that a call runs, or the words of the program that it starts instead. */
type ScriptRunner = (call: TaskCall) => { tasks?: Task[]; starts?: string[] };

export function readPackage(dir: string, read: ReadFile = smallText, manifest = 'package.json'): Package {
  const json = parseJson(read(path.join(dir, manifest)) ?? '');
  const scripts = Object.entries(valueAt(json, 'scripts') ?? {});
  return {
    dir,
    name: String(valueAt(json, 'name')),
    scripts: new Map(scripts.map(([name, lines]) => [name, stringsOf(lines).join('\n')])),
  };
}

export function nearestPackage(cwd: string, read?: ReadFile): Package | null {
  const dir = path.isAbsolute(cwd) ? findUp(cwd, 'package.json') : null;
  return dir === null ? null : readPackage(dir, read);
}

/** Whether a word of a command selects a script. `npm t` means `test`, and `run-s test:*` names several. */
export function namesScript(word: string, script: string): boolean {
  return matchesWildcard(word === 't' ? 'test' : word.slice(0, MAX_PATTERN_CHARS).replace(/^npm:/, ''), script);
}

/** The scripts that `word` selects, each between its pre and post script. */
function tasksOf({ dir, scripts }: Package, word: string, args: string[] = []): Task[] {
  const task = (name: string, words: string[] = []): Task[] => {
    const text = [scripts.get(name), ...words.map(shellQuote)].join(' ');
    return scripts.has(name) ? [{ text, cwd: dir, kind: 'package script', name }] : [];
  };
  return [...scripts.keys()]
    .filter((name) => namesScript(word, name))
    .flatMap((name) => [...task(`pre${name}`), ...task(name, args), ...task(`post${name}`)]);
}

function selectPackages(cwd: string, read: ReadFile, filters: string[], all: boolean): Package[] {
  const root = nearestPackage(cwd, read);
  if (!root) return [];
  if (filters.length === 0 && !all) return [root];
  const isChosen = ({ name, dir }: Package): boolean =>
    filters.some((filter) => {
      const pattern = filter.slice(0, MAX_PATTERN_CHARS).replace(/^\.\/|\.\.\.|\/$/g, '');
      return [name, path.basename(name), path.relative(root.dir, dir)].some((each) => matchesWildcard(pattern, each));
    });
  const members = memberFolders(root.dir, read).map((dir) => readPackage(dir, read));
  return filters.length === 0 ? members : members.filter(isChosen);
}

const packageManager: ScriptRunner = ({ program, args, cwd, read }) => {
  const workspaceFlags = program === 'npm' ? `${WORKSPACE_FLAGS} -w` : WORKSPACE_FLAGS;
  const valued = `${FOLDER_FLAGS} ${workspaceFlags} --loglevel --registry`;
  const [action = '', ...rest] = readOptions(args, valued, true).operands;
  if (isListed(OWN_COMMANDS, action)) return {};
  if (isListed('exec x dlx', action)) return { starts: ['npx', ...rest] };
  if (action === 'workspace') return { starts: [program, '--filter', ...rest] };
  if (action === 'workspaces')
    return { starts: [program, '-r', ...readOptions(rest).operands.filter((word) => word !== 'foreach')] };

  const options = readOptions(
    args.map((arg) => (arg === '-ws' ? '-r' : arg)),
    valued,
  );
  const [name = '', ...passed] = options.operands.slice(isListed('run run-script', action) ? 1 : 0);
  const dir = resolveFrom(cwd, options.values(FOLDER_FLAGS)[0] ?? '.');
  const packages = selectPackages(
    dir,
    read,
    options.values(workspaceFlags),
    options.has('-r --recursive --workspaces'),
  );
  const tasks = packages.flatMap((each) => tasksOf(each, name, passed));
  // All but npm start an installed program when no script has the name.
  return tasks.length > 0 || program === 'npm' ? { tasks } : { starts: action === 'run' ? rest : [action, ...rest] };
};

/** For a program whose operands are script names. */
function scriptNames(inEachWorkspace: boolean): ScriptRunner {
  return ({ args, cwd, read }) => {
    const { operands, afterDashes, values } = readOptions(args, WORKSPACE_FLAGS);
    if (args[0] === 'exec')
      return { starts: ['env', ...(afterDashes ?? readOptions(args.slice(1), WORKSPACE_FLAGS, true).operands)] };
    const packages = selectPackages(cwd, read, values(WORKSPACE_FLAGS), inEachWorkspace);
    return { tasks: packages.flatMap((each) => operands.flatMap((word) => tasksOf(each, word.split(' ')[0] ?? ''))) };
  };
}

const composer: ScriptRunner = ({ args, cwd, read }) => {
  const [name = ''] = readOptions(args).operands.filter((word) => !isListed('run run-script', word));
  return { tasks: tasksOf(readPackage(cwd, read, 'composer.json'), name) };
};

/** Each key lists program names, separated by spaces. */
export const SCRIPT_RUNNERS: Record<string, ScriptRunner> = {
  'npm pnpm yarn bun': packageManager,
  'npm-run-all npm-run-all2 run-s run-p nr': scriptNames(false),
  'turbo lerna lage': scriptNames(true),
  composer,
};
