import path from 'node:path';
import type { Host } from '../../hosts/host.ts';
import { ALL_HOSTS } from '../../hosts/index.ts';
import { STATE_DIR } from '../../project/paths.ts';
import { hasWildcard, matchesWildcard } from '../../shell/wildcard.ts';
import { entriesOf, statOf } from '../../system/lenient-files.ts';
import { isAgent, oncePerCommand, type Scope } from '../interpret/scope.ts';
import type { Rule } from '../rules.ts';
import { type Effect, removes } from './effect.ts';
import { covers, isWithin, placesOf, resolveLinks, segmentsInProject } from './places.ts';
import { standingOfPath } from './project-files.ts';

export interface SettingsFile {
  host: Host;
  /** The host's name for it, whatever a link calls it. */
  name: string;
  file: string;
}

/** The files, of the project and of the user, in which a host's hooks can be switched off. */
const settingsFiles = oncePerCommand((scope): SettingsFile[] => {
  const { root, home } = placesOf(scope);
  return ALL_HOSTS.flatMap((host) => {
    const names = [...host.hookFiles, ...Object.keys(host.trustFiles ?? {})];
    const folders = [path.join(root, host.folder), host.userFolder(home, scope.inspection.context.env)];
    return folders.flatMap((folder) => names.map((name) => ({ host, name, file: path.resolve(folder, name) })));
  });
});

/** Those that are there, each under its own name and under the name that a link leads to. */
const presentSettings = oncePerCommand((scope) =>
  settingsFiles(scope)
    .filter(({ file }) => statOf(file))
    .flatMap((each) => [each, { ...each, file: resolveLinks(scope, each.file) }]),
);

/** Names are compared without case, since the disks of macOS and Windows do so. */
export function settingsFileAt(scope: Scope, file: string): SettingsFile | undefined {
  if (!/\.(?:json|toml)$/i.test(file)) return undefined;
  return [...settingsFiles(scope), ...presentSettings(scope)].find(
    (each) => each.file.toLowerCase() === file.toLowerCase(),
  );
}

function reachesSettings(scope: Scope, target: string, withContents: boolean): boolean {
  if (settingsFileAt(scope, target)) return true;
  const isCovered = ({ file }: SettingsFile): boolean => covers(target.toLowerCase(), file.toLowerCase());
  return (withContents || hasWildcard(target)) && presentSettings(scope).some(isCovered);
}

/** Whether a path or glob is the project's folder `name` or lies in it. */
function reachesFolder(scope: Scope, target: string, name: string): boolean {
  if (!isWithin(placesOf(scope).root, target)) return false;
  const [first = '', second = ''] = segmentsInProject(scope, target);
  const top = first === '**' ? second : first;
  return top.startsWith('.') && matchesWildcard(top.toLowerCase(), name);
}

const VAULT = /[\\/]\.git[\\/](?:(?:worktrees|modules)[\\/].+[\\/])?realcheck(?:[\\/]|$)/i;

/** Whether a search through the whole project would pick up the files that a run depends on. */
function sweepsState(scope: Scope, glob: string): boolean {
  if (!glob.includes('**')) return false;
  const state = path.join(placesOf(scope).root, STATE_DIR);
  return ['runs', 'live', 'bin'].some((folder) =>
    entriesOf(path.join(state, folder)).some((name) => covers(glob, path.join(state, folder, name))),
  );
}

export function harmToRun(scope: Scope, effect: Effect, file: string): Rule | null {
  const isState = reachesFolder(scope, file, STATE_DIR) || VAULT.test(file);
  if (isState && (isAgent(scope) || effect !== 'append')) return 'run-state';
  if (!isAgent(scope)) return null;
  if ((effect === 'delete' || file.endsWith('state.json')) && sweepsState(scope, file)) return 'run-state';
  // A search through the project for files to edit is ordinary, even though a settings file might be among them.
  if (!file.includes('**') && reachesSettings(scope, file, removes(effect))) return 'hook-settings';
  return /[\\/]\.git[\\/]info[\\/]exclude$/i.test(file) ? 'hide-changes' : null;
}

export function harmToRepository(scope: Scope, effect: Effect, file: string): Rule | null {
  if (effect === 'append' || !reachesFolder(scope, file, '.git')) return null;
  const isRoutine = file.endsWith('.lock') || (!removes(effect) && path.basename(path.dirname(file)) === 'hooks');
  return isRoutine ? null : 'git-directory';
}

/** Whether git would count a file that the hooks depend on as untracked, and not as ignored. */
export function hasUntrackedHooks(scope: Scope): boolean {
  const { root } = placesOf(scope);
  return [path.join(root, STATE_DIR), ...presentSettings(scope).map(({ file }) => file)]
    .filter((file) => isWithin(root, file))
    .some((file) => /^(?:data|new)$/.test(standingOfPath(scope, segmentsInProject(scope, file))));
}

export function isRunFile(scope: Scope, file: string): boolean {
  const runs = path.join(placesOf(scope).root, STATE_DIR, 'runs');
  return path.dirname(file) === runs && file.endsWith('.md') && !file.endsWith('.report.md');
}
