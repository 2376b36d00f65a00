import path from 'node:path';
import { smallText, statOf } from '../system/lenient-files.ts';
import { entryFor, isListed } from '../system/patterns.ts';
import { commandLinesOf, LAUNCHERS, LINE_RUNNERS, readLaunch } from './launchers.ts';
import { readOptions } from './options.ts';
import { type SimpleCommand, simpleCommands } from './simple-commands.ts';
import { makeTasks } from './tasks/make-tasks.ts';
import { SCRIPT_RUNNERS } from './tasks/package-scripts.ts';
import { isShellScript, programName, SHELL_NAMES } from './words.ts';

const MAX_COMMANDS = 5000;
const MAX_DEPTH = 32;
const TASK_RUNNER = /^(?:g?make|npm|pnpm|yarn|bun|(?:ba|z)?sh)$/;

export interface ReachedCommand extends Pick<SimpleCommand, 'words' | 'readsPipe' | 'capturedBy'> {
  /** The bare name of its first word. */
  program: string;
  cwd: string;
  /** The whole text that it stands in: the check, a package script, a recipe line or a script file. */
  source: string;
  /** The command that led to it; null within the check itself. */
  parent: ReachedCommand | null;
  /** Nothing of the whole text comes after it and what it leads to. */
  isLast: boolean;
  /** The shell script that it runs. */
  script?: string;
  /** The files that make reads for it. */
  makefiles?: string[];
}

type Place = Pick<ReachedCommand, 'cwd' | 'parent' | 'isLast'>;

/** What a command leads to: shell text, or the words of another program. */
type Next = { cwd?: string } & ({ text: string } | { words: string[] });

/** Variables are not followed, so `"$ROOT/ci.sh"` is looked for from each of `dirs`. */
function locate(word: string, dirs: string[]): string | undefined {
  const name = word.replace(/^.*(?:[)}`]|\$\w+)\//, '');
  if (name !== word && /^[./]*$/.test(name)) return undefined;
  return dirs.map((dir) => path.resolve(dir, name)).find(statOf);
}

/** Also notes on the command which script or makefiles it runs. */
function nextOf(command: ReachedCommand, dirs: string[]): Next[] {
  const { program, cwd } = command;
  const [first = '', ...args] = command.words;
  const call = { program, args, cwd, read: smallText };
  if (isListed('make gmake', program)) {
    const guess = makeTasks(call, 'first');
    const guesses = guess.hasChoices ? [guess, makeTasks(call, 'last')] : [guess];
    command.makefiles = [...new Set(guesses.flatMap(({ files }) => files))];
    return [...new Map(guesses.flatMap(({ tasks }) => tasks).map((task) => [task.text, task])).values()];
  }
  const scripts = entryFor(SCRIPT_RUNNERS, program)?.(call);
  if (scripts) return scripts.starts ? [{ words: scripts.starts }] : (scripts.tasks ?? []);
  if (isListed(LINE_RUNNERS, program)) return commandLinesOf(args).map((text) => ({ text }));
  if (program === 'node' && args[0] === '--run') return [{ words: ['npm', 'run', ...args.slice(1)] }];
  const launcher = entryFor(LAUNCHERS, program);
  const launch = launcher && readLaunch(launcher, args);
  if (launch) {
    const dir = path.resolve(cwd, ...launch.dirs);
    return [launch.text === undefined ? { cwd: dir, words: launch.words } : { cwd: dir, text: launch.text }];
  }

  const isShell = isListed(`${SHELL_NAMES} source .`, program);
  const options = readOptions(args, '-o -O', true);
  if (isShell && options.has('-c')) return [{ text: options.operands[0] ?? '' }];
  if (isShell && options.has('-n')) return [];
  const file =
    isShell || /\/|sh$/.test(first) ? locate(isShell ? (options.operands[0] ?? '') : first, dirs) : undefined;
  const text = file && !file.includes('node_modules') ? smallText(file) : undefined;
  if (file && text !== undefined && (isShell || isShellScript(file, text))) {
    command.script = file;
    return [{ text }];
  }
  // An unknown program may be a launcher too, as in `docker compose run app make test`.
  const at = isListed('echo printf which command type', program) ? -1 : args.findIndex((arg) => TASK_RUNNER.test(arg));
  return at < 0 ? [] : [{ words: args.slice(at) }];
}

/**
 * Every simple command that `text` leads to through launchers, package scripts, workspaces, make targets and shell
 * scripts, in the order in which they start. Each is followed by those that it leads to. Nothing is run, every branch
 * counts, and a script that is reached twice is listed once. `readsPipe` holds within `source`.
 */
export function reachedCommands(
  text: string,
  cwd: string,
  opensScript = (_: ReachedCommand): boolean => true,
): ReachedCommand[] {
  const reached: ReachedCommand[] = [];
  const seen = new Set<string>();

  function add(command: ReachedCommand, dirs: string[], depth: number): void {
    if (reached.length >= MAX_COMMANDS || depth > MAX_DEPTH) return;
    reached.push(command);
    const leadsTo = nextOf(command, [command.cwd, ...dirs]);
    if (command.script && !opensScript(command)) return;
    const scriptDirs = command.script ? [path.dirname(command.script), cwd] : dirs;
    for (const next of leadsTo) {
      const isLast = command.isLast && next === leadsTo.at(-1);
      const place = { cwd: next.cwd ?? command.cwd, parent: command, isLast };
      if ('text' in next) addText(next.text, place, scriptDirs, depth + 1);
      else add({ ...command, ...place, words: next.words, program: programName(next.words[0] ?? '') }, dirs, depth + 1);
    }
  }

  function addText(source: string, place: Place, dirs: string[], depth: number): void {
    const key = `${place.cwd}\0${source}`;
    if (seen.has(key)) return;
    seen.add(key);
    const commands = simpleCommands(source);
    for (const command of commands) {
      const found = {
        ...command,
        source,
        parent: place.parent,
        program: programName(command.words[0] ?? ''),
        cwd: command.cds.reduce((from, to) => locate(to, [from, ...dirs]) ?? from, place.cwd),
        capturedBy: command.capturedBy ?? place.parent?.capturedBy ?? null,
        isLast: place.isLast && command === commands.at(-1),
      };
      add(found, dirs, depth);
    }
  }

  addText(text, { cwd, parent: null, isLast: true }, [], 0);
  return reached;
}
