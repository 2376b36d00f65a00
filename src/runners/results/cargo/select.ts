import path from 'node:path';
import { stripVTControlCharacters } from 'node:util';
import { matchesWildcard } from '../../../shell/wildcard.ts';
import { readText } from '../../../system/files.ts';
import { groupBy } from '../../../system/group-by.ts';
import { listenTo } from '../shim/child.ts';
import { type CargoCommand, commandLine, has, type Option, option } from './arguments.ts';
import { fileOfTest } from './modules.ts';
import { announcedBinary } from './output.ts';
import type { Target, Workspace } from './workspace.ts';

const NAMES_TARGETS = /^--(?:lib|doc|all-targets|(?:bin|test|example)s?|bench(?:es)?)$/;
const IS_LEFT_OUT = /^error: (?:no \w+ targets? (?:named|found)|target .* requires the features)/;
/** Well below what any system takes in one command. */
const MAX_NAMES_CHARS = 200_000;

const namesTargets = ({ name }: Option): boolean => NAMES_TARGETS.test(name);
const isFilter = ({ name }: Option): boolean => name === '';
const filter = (text: string): Option => ({ name: '', value: text, words: [text] });

function wouldRun({ kind, name, isTested }: Target, { options }: CargoCommand): boolean {
  if (!options.some(namesTargets)) return isTested;
  const isNamed = options.some(
    (own) => own.name === `--${kind}` && (kind === 'lib' || matchesWildcard(own.value, name)),
  );
  const isOfKind = has(options, kind === 'bench' ? '--benches' : `--${kind}s`) && kind !== 'test';
  const isBenchmarked = has(options, '--benches') && (kind === 'lib' || kind === 'bin');
  return isNamed || isOfKind || isBenchmarked || has(options, '--all-targets') || (has(options, '--tests') && isTested);
}

/** The packages stay as the user named them, since they decide the features, and so what has to be built again. */
function withTarget(command: CargoCommand, target: Option): CargoCommand {
  return { ...command, options: [...command.options.filter((own) => !namesTargets(own)), target] };
}

/** Has the harness list the tests that the user's filters leave, and names those that lie in a wanted file. */
async function narrow(
  command: CargoCommand,
  targets: Target[],
  isWanted: (file: string) => boolean,
  workspace: Workspace,
  folder: string,
): Promise<CargoCommand[]> {
  // A harness of the project's own would take `--list` for a word like any other, and run.
  const canList = targets.every(({ hasHarness }) => hasHarness);
  const probe = canList
    ? { ...command, harness: [...command.harness, option('--list')] }
    : { ...command, options: [...command.options, option('--no-run')] };
  const names = new Set<string>();
  let [root, isLeftOut, hasOthers, hasWantedRoot] = ['', false, false, false];
  const onLine = (raw: string): void => {
    const line = stripVTControlCharacters(raw).trimEnd();
    const binary = announcedBinary(line);
    if (binary) root = workspace.rootOf(binary) ?? '';
    hasWantedRoot ||= targets.some((target) => target.root === root);
    isLeftOut ||= IS_LEFT_OUT.test(line);
    const name = /^(\S+): (?:test|bench(?:mark)?)$/.exec(line)?.[1];
    if (name && isWanted(fileOfTest(workspace.modulesOf(root), name))) names.add(name);
    else if (name) hasOthers = true;
  };
  const exitCode = await listenTo(commandLine(probe), folder, { onLine }, 'merged');
  // A build that fails is left to the real run, which shows why.
  if (exitCode !== 0) return isLeftOut ? [] : [command];
  // Under `term.quiet` cargo does not say whose tests these are.
  if (hasOthers && root === '') return [command];
  if (canList ? names.size === 0 : !hasWantedRoot) return [];
  if (!hasOthers || [...names].join(' ').length > MAX_NAMES_CHARS) return [command];
  const kept = command.harness.filter((own) => !isFilter(own) && own.name !== '--skip' && own.name !== '--exact');
  const options = command.options.filter((own) => !isFilter(own));
  return [{ ...command, options, harness: [...kept, option('--exact'), ...Array.from(names, filter)] }];
}

/** A doctest's name starts with its file. rustdoc splits its arguments at spaces, so whole names cannot be given. */
function selectDoctests(
  command: CargoCommand,
  isWanted: (file: string) => boolean,
  workspace: Workspace,
): CargoCommand[] {
  const { options, harness } = command;
  if (!has(options, '--doc') && options.some((own) => namesTargets(own) || isFilter(own))) return [];
  const files = workspace.targets
    .flatMap(({ root, hasDoctests }) => (hasDoctests ? [...workspace.modulesOf(root).values()] : []))
    .filter((file) => /```|~~~|^\s*\/\/[/!] {5}/m.test(readText(file) ?? ''));
  const relative = (file: string): string => path.relative(workspace.folder, file);
  const wanted = files.filter(isWanted).map(relative);
  if (wanted.length === 0) return [];
  const others = files.map(relative).filter((file) => !wanted.some((own) => own.includes(file)));
  const filters = [...options, ...harness].some(isFilter) ? [] : wanted.map(filter);
  const skips = others.map((file) => option('--skip', file));
  return [withTarget({ ...command, harness: [...harness, ...filters, ...skips] }, option('--doc'))];
}

/** The commands that run just the requested files. Only their targets are built. */
export async function selectTests(
  command: CargoCommand,
  isWanted: (file: string) => boolean,
  workspace: Workspace,
  folder: string,
): Promise<CargoCommand[]> {
  const targets = workspace.targets.filter(
    (target) => wouldRun(target, command) && [...workspace.modulesOf(target.root).values()].some(isWanted),
  );
  const commands: CargoCommand[] = [];
  for (const [flag, own] of groupBy(targets, ({ kind, name }) => (kind === 'lib' ? '--lib' : `--${kind}=${name}`))) {
    commands.push(...(await narrow(withTarget(command, option(flag)), own, isWanted, workspace, folder)));
  }
  return [...commands, ...selectDoctests(command, isWanted, workspace)];
}
