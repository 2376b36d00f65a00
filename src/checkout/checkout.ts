import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { listDir } from '../store/files.ts';
import { isAlive } from '../store/lock.ts';
import type { Env } from '../store/project.ts';
import { checkOutCommit } from './commit-files.ts';
import { checkoutEnv, retarget } from './environment.ts';
import { borrowIgnored } from './ignored-files.ts';
import { borrowNeighbours } from './neighbours.ts';
import { applyOverlay, type Overlay } from './overlay.ts';

const FOLDER = /^realcheck-checkout-(\d+)-/;
/** Left alone, uv and pnpm would install into the borrowed folders, and point them at the checkout for good. */
const BORROWED_ENV = { UV_NO_SYNC: '1', pnpm_config_verify_deps_before_run: 'false' };

export interface CheckoutOptions {
  /** The top of the user's repository. */
  top: string;
  /** Null before the first commit. */
  commit: string | null;
  overlay?: Overlay;
  /** Whether the ignored dependency folders are made available. */
  borrow: boolean;
  /** With `borrow`, whether the other ignored files, such as build output, are copied too. */
  copyIgnored?: boolean;
  /** The variables that commands would get in the live tree, so that its search paths can be moved. */
  toolchain?: Env;
}

export interface Checkout {
  /** What stands for `top`. */
  dir: string;
  /** Extra variables for commands that run in it. */
  env: Record<string, string>;
  /** The place in the checkout of a path in the live tree. */
  locate(livePath: string): string;
  /** A command that names the live tree by its full path would otherwise run there. */
  retarget(command: string): string;
  dispose(): void;
}

function remove(folder: string): void {
  try {
    fs.rmSync(folder, { recursive: true, force: true, maxRetries: 3 });
  } catch {
    // Another user's folder, or one that a test made read-only, must not cost a verdict. A later call tries again.
  }
}

function removeAbandoned(): void {
  for (const name of listDir(os.tmpdir())) {
    const owner = FOLDER.exec(name)?.[1];
    if (owner && !isAlive(Number(owner))) remove(path.join(os.tmpdir(), name));
  }
}

/** A commit's files in a temporary folder. Nothing is written to the user's tree, index or `.git`. */
export function createCheckout(options: CheckoutOptions): Checkout {
  removeAbandoned();
  const top = fs.realpathSync(options.top);
  const base = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), `realcheck-checkout-${process.pid}-`)));
  // Some tools take a project's name from its folder.
  const dir = path.join(base, 'tree', path.basename(top));
  const move = { top, dir };
  try {
    checkOutCommit(move, options.commit);
    if (options.overlay) applyOverlay(move, options.overlay);
    if (options.borrow) borrowIgnored(move, options.copyIgnored ?? false);
    borrowNeighbours(move);
    return {
      dir,
      env: { ...checkoutEnv(move, base, options.toolchain ?? process.env), ...(options.borrow && BORROWED_ENV) },
      locate: (livePath) => path.join(dir, path.relative(top, fs.realpathSync(livePath))),
      retarget: (command) => retarget(move, [top, options.top], command),
      dispose: () => remove(base),
    };
  } catch (error) {
    remove(base);
    throw error;
  }
}
