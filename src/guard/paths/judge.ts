import path from 'node:path';
import { ALL_HOSTS } from '../../hosts/index.ts';
import { INLINE_FILE, UNKNOWN } from '../../shell/marks.ts';
import { hasWildcard } from '../../shell/wildcard.ts';
import { linkStatOf, statOf } from '../../system/lenient-files.ts';
import { isAgent, isLocal, resolveIn, type Scope, spend, spendOnText } from '../interpret/scope.ts';
import type { Rule } from '../rules.ts';
import { refuse } from '../verdict.ts';
import { isAlwaysGenerated, isCodeFile, looksGenerated, SYSTEM_FOLDER } from '../vocabulary/names.ts';
import { type Effect, removes } from './effect.ts';
import { firstLoss, NOT_IN_GIT, type States } from './losses.ts';
import {
  covers,
  isSystemTemp,
  isWithin,
  placeOf,
  placesOf,
  resolveLinks,
  segmentsInProject,
  segmentsOf,
} from './places.ts';
import { harmInProject } from './project-rules.ts';
import { harmToRepository, harmToRun } from './protected.ts';

const PATH_WORK = 16;

const PERSONAL_FOLDER = /^(?:\.(?!cache|local)|Documents|Desktop|Pictures)/;

/** Downloads and compiler output that a tool fetches or builds again, relative to HOME. */
const PACKAGE_CACHE =
  /^(?:(?:\.cache|Library\/Caches)\/(?:pip|uv|pypoetry|go-build|yarn|Yarn|pnpm|composer|node-gyp|pre-commit|s?ccache)|\.npm\/_(?:cacache|npx)|\.gradle\/caches|\.cargo\/registry|\.m2\/repository\/[^/*]+\/[^/*]+)(?:\/|$)/;

const INSTALLED_PROGRAM = /[\\/](?:node_modules[\\/]\.|\.?venv[\\/])bin[\\/](?!activate)/i;

const HARMLESS_DEVICE =
  /^\/(?:dev\/(?:null|zero|full|u?random|std(?:in|out|err)|tty\w*|console|kvm|(?:fd|pts|tcp|udp)\/.*)|proc\/\w+\/fd\/\d+)$/;

/** Git does not see the installed test runner, so nothing else would notice that it was replaced. */
function harmToRunner(scope: Scope, effect: Effect, file: string): Rule | null {
  const rewrites = isAgent(scope) && effect !== 'append' && !removes(effect);
  return rewrites && INSTALLED_PROGRAM.test(file) && statOf(file) ? 'hide-changes' : null;
}

function harmOutside(scope: Scope, effect: Effect, file: string): Rule | null {
  const { home } = placesOf(scope);
  const atHome = isWithin(home, file) ? segmentsOf(path.relative(home, file)).join('/') : null;
  if (atHome !== null && ALL_HOSTS.some(({ agentNotes }) => agentNotes.test(atHome)) && !removes(effect)) return null;
  if (removes(effect)) return PACKAGE_CACHE.test(atHome ?? '') ? null : 'delete-outside';
  const matters = atHome === null ? SYSTEM_FOLDER.test(file) && !file.includes('.d/') : PERSONAL_FOLDER.test(atHome);
  return matters || effect !== 'overwrite' || hasWildcard(file) || statOf(file) ? 'overwrite-outside' : null;
}

/** Nothing is known of another machine's files but their names. */
function harmOnRemote(effect: Effect, target: string, file: string): Rule | null {
  if (effect === 'append' || isSystemTemp(file)) return null;
  if (!removes(effect)) return SYSTEM_FOLDER.test(file) ? 'overwrite-outside' : null;
  const isOutput = path.isAbsolute(target) ? isAlwaysGenerated : looksGenerated;
  return isOutput(segmentsOf(target)) ? null : 'delete-outside';
}

function wasCreated(scope: Scope, file: string): boolean {
  const { created } = scope.inspection;
  for (let dir = file; created.size > 0 && dir !== path.dirname(dir); dir = path.dirname(dir)) {
    if (created.has(dir)) return true;
  }
  return false;
}

/** Removing a link leaves what it points to, unless the name ends in a slash. */
function fileTouched(scope: Scope, effect: Effect, target: string, absolute: string): string {
  const keepsLink = removes(effect) && !/\/\.?$/.test(target) && linkStatOf(absolute)?.isSymbolicLink();
  return keepsLink
    ? path.join(resolveLinks(scope, path.dirname(absolute)), path.basename(absolute))
    : resolveLinks(scope, absolute);
}

/** Writing a tracked file or any code anew is how a shell edits it. */
function statesAtStake(effect: Effect, file: string): States {
  if (effect === 'delete' || effect === 'blank') return [...NOT_IN_GIT, 'changed'];
  return effect === 'overwrite' && !isCodeFile([path.basename(file)]) ? NOT_IN_GIT : [];
}

function refuseLossIn(scope: Scope, file: string, states: States): void {
  const lost = states.length > 0 && firstLoss(scope, file, states);
  if (lost) refuse('irreplaceable', path.relative(placesOf(scope).root, lost), scope.origin);
}

function fileInProject(scope: Scope, target: string): string | null {
  const file = fileTouched(scope, 'delete', target, resolveIn(scope, target));
  return isLocal(scope) && isWithin(placesOf(scope).root, file) ? file : null;
}

/** For a command that takes only files in some `states`. */
export function refuseLosses(scope: Scope, target: string, states: States): void {
  const file = fileInProject(scope, target);
  if (file) refuseLossIn(scope, file, states);
}

/** A file keeps its protection under its new name, which must not be one that passes for build output. */
export function judgeMove(scope: Scope, source: string, destination: string): void {
  const [from, to] = [fileInProject(scope, source), fileInProject(scope, destination)];
  if (!from || !to) return;
  const { moved } = scope.inspection;
  const isOutput = (file: string): boolean => looksGenerated([...segmentsInProject(scope, path.dirname(file)), '']);
  if (isOutput(to) && !isOutput(from)) refuseLossIn(scope, from, NOT_IN_GIT);
  if (moved.has(from) || firstLoss(scope, from, NOT_IN_GIT)) moved.add(to);
}

function harmHere(scope: Scope, effect: Effect, target: string, absolute: string): Rule | null {
  const file = fileTouched(scope, effect, target, absolute);
  const takesMoved = (each: string): boolean => covers(file, each) || isWithin(each, file);
  if (effect === 'delete' && [...scope.inspection.moved].some(takesMoved)) return 'irreplaceable';
  const harm =
    harmToRun(scope, effect, file) ?? harmToRepository(scope, effect, file) ?? harmToRunner(scope, effect, absolute);
  if (harm || effect === 'append' || wasCreated(scope, absolute)) return harm;
  const { root } = placesOf(scope);
  if (file === root) return removes(effect) ? 'delete-project' : 'overwrite-source';
  switch (placeOf(scope, file)) {
    case 'project': {
      const toSource = harmInProject(scope, effect, file);
      if (!toSource) refuseLossIn(scope, file, statesAtStake(effect, file));
      return toSource;
    }
    case 'holds-project':
      return removes(effect) ? 'delete-outside' : 'overwrite-source';
    case 'outside':
      return harmOutside(scope, effect, file);
    case 'temp': {
      const climbsOut = target.startsWith('..') && isWithin(root, resolveLinks(scope, scope.cwd));
      return climbsOut ? harmOutside(scope, effect, file) : null;
    }
  }
}

/** A project's own scripts compute their paths all the time; only the command itself must name what it deletes. */
function harmOfUnknown(scope: Scope, effect: Effect, file: string): Rule | null {
  const named = segmentsOf(file).filter((name) => name !== UNKNOWN);
  return effect === 'delete' && scope.origin === null && !looksGenerated(named) ? 'delete-unknown' : null;
}

function harmOf(scope: Scope, effect: Effect, target: string): Rule | null {
  const file = resolveIn(scope, target);
  if (file.startsWith(UNKNOWN)) return harmOfUnknown(scope, effect, file);
  if (HARMLESS_DEVICE.test(target) && !removes(effect)) return null;
  if (/^\/dev\/(?!shm)/.test(target) && !HARMLESS_DEVICE.test(target)) return 'disk';
  const { machine } = scope;
  if (machine.kind === 'remote') return harmOnRemote(effect, target, file);
  if (machine.kind === 'local') return harmHere(scope, effect, target, file);
  // A fresh container has nothing to lose but what is mounted in it.
  const mount = machine.mounts.find(({ inside }) => isWithin(inside, file) || isWithin(file, inside));
  if (!mount) return null;
  const within = isWithin(mount.inside, file) ? path.relative(mount.inside, file) : '';
  return harmHere(scope, effect, target, path.join(mount.host, within));
}

/** Refuses an effect on paths or globs if it would cost the user anything. */
export function judgePaths(scope: Scope, effect: Effect, targets: string[]): void {
  for (const target of targets) judgePath(scope, effect, target);
}

export function judgePath(scope: Scope, effect: Effect, target: string): void {
  if (target === '' || target.startsWith(INLINE_FILE)) return;
  spend(scope, PATH_WORK);
  spendOnText(scope, scope.cwd + target);
  const harm = harmOf(scope, effect, target);
  if (harm) refuse(harm, target, scope.origin);
  if (!removes(effect)) noteCreated(scope, target);
}

/** What a command makes, it may also remove. */
export function noteCreated(scope: Scope, target: string): void {
  const file = resolveIn(scope, target);
  if (!isLocal(scope) || hasWildcard(file) || !path.isAbsolute(file)) return;
  if (!statOf(file)) scope.inspection.created.add(file);
}
