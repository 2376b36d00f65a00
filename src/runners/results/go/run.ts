import path from 'node:path';
import type { Recording } from '../javascript/recording.ts';
import { ask, listenTo, print } from '../shim/child.ts';
import type { Planner } from '../shim/plan.ts';
import { type GoCommand, parseFlags, parseGoCommand } from './arguments.ts';
import { createEventReader } from './events.ts';
import { listPackages, type Packages } from './packages.ts';
import { createRenderer } from './render.ts';
import { createGoResults } from './results.ts';

/** The first with `-skip` for examples too. */
const OLDEST_MINOR_VERSION = 21;
/** Linux takes 128 KiB in one argument. */
const MAX_PATTERN_CHARS = 100_000;
const PROFILES = ['coverprofile', 'cpuprofile', 'memprofile', 'blockprofile', 'mutexprofile', 'trace'];

/** A flag's value, from the command or from GOFLAGS. Empty if it is not set, or is switched off. */
type Setting = (name: string) => string;

/** One `go test`. */
interface Call {
  packages: string[];
  flags: string[];
}

interface Group {
  packages: string[];
  wanted: Set<string>;
  others: Set<string>;
}

/** One filter holds for every package of a call, so a name that two packages disagree on parts them. */
function groupPackages(packages: Packages, { isSelected }: Recording): Group[] {
  const groups: Group[] = [];
  for (const [importPath, files] of packages) {
    const needsAll = files.some((file) => file.hasTestMethods && isSelected(file.path));
    const wanted = files.flatMap((file) => (needsAll || isSelected(file.path) ? file.tests : []));
    const others = files.flatMap((file) => (needsAll || isSelected(file.path) ? [] : file.tests));
    if (wanted.length === 0) continue;
    const agrees = (group: Group): boolean =>
      !wanted.some((test) => group.others.has(test)) && !others.some((test) => group.wanted.has(test));
    const group: Group = groups.find(agrees) ?? { packages: [], wanted: new Set(), others: new Set() };
    if (group.packages.push(importPath) === 1) groups.push(group);
    for (const test of wanted) group.wanted.add(test);
    for (const test of others) group.others.add(test);
  }
  return groups;
}

/** Beside the user's own `-run` the other tests are skipped, so that Go alone interprets that pattern. */
function filterFor({ wanted, others }: Group, setting: Setting): string[] {
  if (others.size === 0) return [];
  const pattern = `^(${[...(setting('run') ? others : wanted)].join('|')})$`;
  if (pattern.length > MAX_PATTERN_CHARS) return [];
  return [setting('run') ? `-skip=${[setting('skip'), pattern].filter(Boolean).join('|')}` : `-run=${pattern}`];
}

function callsFor(
  command: GoCommand,
  packages: Packages,
  setting: Setting,
  recording: Recording,
  folder: string,
): Call[] {
  if (!recording.isSelecting) return [{ packages: command.packages, flags: [] }];
  const profiles = PROFILES.filter(setting).map((name) => `-${name}=${path.join(folder, name)}`);
  return groupPackages(packages, recording).map((group) => ({
    // A single package may be the current folder or a list of files, which no import path stands for.
    packages: packages.size === 1 ? command.packages : group.packages,
    flags: [...filterFor(group, setting), ...profiles],
  }));
}

/** Runs `go test` with `-json`, and prints what it would have printed. `-exec` would switch Go's test cache off. */
export const planGoTest: Planner = (args) => {
  const command = parseGoCommand(args);
  if (!command) return null;
  const [version = '', goFlags = ''] = ask('go', ['env', ...command.folder, 'GOVERSION', 'GOFLAGS']).split('\n');
  const forBinary = parseFlags(command.rest.filter((word) => word !== '-args' && word !== '--')).flags;
  const all = [
    ...parseFlags(goFlags.split(' ').filter(Boolean)).flags,
    ...command.flags,
    ...forBinary.filter(({ words }) => /^--?test\./.test(words[0] ?? '')),
  ];
  const setting: Setting = (name) => all.findLast((flag) => flag.name === name)?.value.replace(/^false$/, '') ?? '';
  if (['c', 'n', 'list', 'h', 'help'].some(setting)) return null;
  if (!(Number(/go1\.(\d+)/.exec(version)?.[1]) >= OLDEST_MINOR_VERSION)) throw new Error('An unknown version');
  if (['bench', 'fuzz'].some(setting)) throw new Error('Benchmarks and fuzzing report in other ways');
  if (forBinary.some(({ name }) => name === 'v')) throw new Error('It would take the marks of -json away');

  const packages = listPackages(command);
  const isJson = setting('json') !== '';
  const style = setting('v') ? 'verbose' : command.packages.length > 0 ? 'brief' : 'plain';
  // `-v` would take away the marks by which `-json` tells Go's lines from a test's.
  const flags = command.flags.filter(({ name }) => isJson || (name !== 'v' && name !== 'json'));

  return async (recording, folder) => {
    const results = createGoResults(packages, recording.add);
    const readEvent = createEventReader();
    const render = createRenderer(style, (text) => print(1, text));
    let hasEvents = false;
    const onLine = (line: string): void => {
      const event = readEvent(line);
      if (event) recording.guard(() => results.read(event));
      // Before Go 1.24, this is how a package that does not build is reported.
      else recording.spoil();
      hasEvents ||= event !== null;
      if (isJson) return;
      if (!event) print(1, line);
      else if (event.action.startsWith('build-')) print(2, event.text);
      else render(event);
    };
    let exitCode = 0;
    for (const call of callsFor(command, packages, setting, recording, folder)) {
      const own = [...call.packages, ...flags.flatMap(({ words }) => words), ...call.flags, ...command.rest];
      const words = ['test', ...command.folder, ...(isJson ? [] : ['-json']), ...own];
      const listener = { onLine, copyTo: isJson ? 1 : undefined };
      exitCode = Math.max(exitCode, await listenTo(['go', ...words], folder, listener));
    }
    if (exitCode === 1 && !isJson && command.packages.length > 0 && hasEvents) print(1, 'FAIL\n');
    const mayHaveStopped = exitCode > 1 || (exitCode === 1 && setting('failfast') !== '');
    if (mayHaveStopped || !results.isClean()) recording.spoil();
    return exitCode;
  };
};
