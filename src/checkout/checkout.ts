import fs from 'node:fs';
import type { Env } from '../project/paths.ts';
import { orAbsent, removeIfAllowed } from '../system/lenient-files.ts';
import { makeScratch } from '../system/scratch.ts';
import { checkOutCommit } from './commit-files.ts';
import { activatedEnvironments, environmentIn, writePythonHook } from './environment.ts';
import { classifyIgnored, copyIgnored, type Ignored, type IgnoredKind } from './ignored-files.ts';
import { type Mirror, retarget, twinOf } from './mirror.ts';
import {
  copyLinkTargets,
  copyNeighbour,
  namedByCommands,
  namedUpwards,
  nodeModulesAbove,
  scriptsLeadingBack,
} from './neighbours.ts';
import { borrowerAt } from './other-worktrees.ts';
import { applyOverlay, type Version } from './overlay.ts';
import { keepSpares } from './spares.ts';

export interface CheckoutOptions extends Version {
  /** The top of the user's repository. */
  top: string;
  /** Which ignored files are copied. */
  kinds: IgnoredKind[];
  /** From `classifyIgnored`, if the caller has it. */
  ignored?: Ignored[];
  /** What will run in it, so that what it uses outside the repository can be copied too. */
  uses?: { cwd: string; commands: string[]; env: Env };
}

export interface Checkout {
  /** What stands for `top`. */
  dir: string;
  /** Whether it has every ignored file and neighbour, caches aside. */
  isComplete: boolean;
  /** The place in the checkout of a path in the live tree. */
  locate(livePath: string): string;
  /** A command that names the live tree by its full path would otherwise run there. */
  retarget(command: string): string;
  /** Makes a text from the checkout name the live tree again. */
  restorePaths(text: string): string;
  adaptEnv(env: Env): Env;
  dispose(): void;
}

function fill(mirror: Mirror, { commit, overlay = new Map(), kinds, ignored, uses }: CheckoutOptions): void {
  const { top } = mirror;
  checkOutCommit(mirror, top, commit);
  applyOverlay(mirror, overlay);
  const neighbours = [
    ...namedUpwards(twinOf(mirror, top), top),
    ...(uses ? [...namedByCommands(uses.cwd, uses.commands), ...activatedEnvironments(top, uses.env)] : []),
    ...(uses ? scriptsLeadingBack(mirror, uses.commands, uses.env.PATH) : []),
    ...nodeModulesAbove(top),
  ];
  for (const neighbour of neighbours) copyNeighbour(mirror, neighbour);
  copyIgnored(mirror, ignored ?? classifyIgnored(top), kinds);
  // A deleted file that git ignores has just come back.
  applyOverlay(mirror, new Map([...overlay].filter(([, content]) => content === null)));
  copyLinkTargets(mirror);
  writePythonHook(mirror.base, twinOf(mirror, top), [top, ...(borrowerAt(top, uses?.env ?? {})?.lenders ?? [])]);
}

/** A version of the project in a temporary folder. No path in it leads to the user's tree, dependencies or `.git`. */
export function createCheckout(options: CheckoutOptions): Checkout {
  const top = fs.realpathSync(options.top);
  const base = makeScratch();
  const { bavail, bsize } = fs.statfsSync(base);
  const roots = new Map([top, options.top].map((name) => [name, top]));
  const mirror: Mirror = { base, top, roots, linksOut: [], room: (bavail * bsize) / 2, omitted: [], dependencies: [] };
  try {
    fill(mirror, options);
  } catch (error) {
    removeIfAllowed(base);
    throw error;
  }
  return {
    dir: twinOf(mirror, top),
    isComplete: mirror.omitted.length === 0,
    locate: (livePath) => twinOf(mirror, fs.realpathSync(livePath)),
    retarget: (command) => retarget(mirror, command),
    restorePaths: (text) => text.replaceAll(base, ''),
    adaptEnv: (env) => environmentIn(mirror, env),
    dispose() {
      orAbsent(() => keepSpares(mirror));
      removeIfAllowed(base);
    },
  };
}
