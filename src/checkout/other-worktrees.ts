import fs from 'node:fs';
import path from 'node:path';
import { changedPaths, readTree } from '../git/tree.ts';
import { worktreeTops } from '../git/worktrees.ts';
import { kindOf } from '../languages/file-kinds.ts';
import { type Env, findUp } from '../project/paths.ts';
import { isInside } from '../system/files.ts';
import { entriesOf } from '../system/lenient-files.ts';
import { nodeModulesAbove } from './neighbours.ts';
import { realPath } from './paths.ts';

// A worktree with no dependencies of its own uses another one's, and those may lead to that one's source.

export interface Borrower {
  top: string;
  /** The repository's other worktrees. */
  lenders: string[];
}

/** One worktree may lie inside another. */
function holderOf(tops: string[], file: string): string | undefined {
  return tops.filter((top) => isInside(top, file)).sort((a, b) => b.length - a.length)[0];
}

/** The worktree that holds `dir`, if it is a linked one or has another one's venv. */
export function borrowerAt(dir: string, env: Env): Borrower | null {
  const tops = worktreeTops(dir);
  const top = tops.length > 1 ? realPath(findUp(dir, '.git') ?? dir) : null;
  if (!top || !tops.includes(top)) return null;
  const venvTop = env.VIRTUAL_ENV && holderOf(tops, realPath(env.VIRTUAL_ENV) ?? top);
  const mayBorrow = fs.statSync(path.join(top, '.git')).isFile() || (venvTop && venvTop !== top);
  return mayBorrow ? { top, lenders: tops.filter((other) => other !== top) } : null;
}

function packagesIn(folder: string): string[] {
  return entriesOf(folder).flatMap((name) => {
    if (name.startsWith('@')) return entriesOf(path.join(folder, name)).map((inScope) => `${name}/${inScope}`);
    return name.startsWith('.') ? [] : name;
  });
}

/** Where Node finds packages from `cwd`, the nearest first. pnpm's programs add its hoisted ones to NODE_PATH. */
function packageFolders(cwd: string, env: Env): string[] {
  const ofPrograms = (env.PATH ?? '')
    .split(path.delimiter)
    .filter((folder) => folder.endsWith(path.join('node_modules', '.bin')))
    .map((folder) => path.join(folder, '../.pnpm/node_modules'));
  return [path.join(cwd, 'node_modules'), ...nodeModulesAbove(cwd), ...ofPrograms];
}

/** Each package that Node would load from another worktree's source, with its folder from that worktree's top. */
function borrowedPackages({ top, lenders }: Borrower, folders: string[]) {
  const nearest = new Map<string, string>();
  for (const folder of folders.toReversed()) for (const name of packagesIn(folder)) nearest.set(name, folder);
  return [...nearest].flatMap(([name, folder]) => {
    const real = realPath(path.join(folder, name));
    const lender = real && holderOf([top, ...lenders], real);
    if (!real || !lender || lender === top) return [];
    const source = path.relative(lender, real);
    return source.split(path.sep).includes('node_modules') ? [] : { name, lender, source };
  });
}

function differingCode(lender: string, top: string): string[] {
  const [theirs, own] = [readTree(lender), readTree(top)];
  return theirs && own ? changedPaths(theirs, own).filter((file) => kindOf(file) !== 'doc') : [];
}

/** Why a check in this worktree would test other code than its own, or null. Completes "could not start: …". */
export function borrowedSourceRefusal(borrower: Borrower, cwd: string, env: Env): string | null {
  const { top, lenders } = borrower;
  const borrowed = borrowedPackages(borrower, packageFolders(cwd, env));
  for (const lender of lenders) {
    const packages = borrowed.filter((found) => found.lender === lender);
    const files = packages.length > 0 ? differingCode(lender, top).map((file) => path.join(top, file)) : [];
    const stale = packages.find(({ source }) => files.some((file) => isInside(path.join(top, source), file)));
    if (stale)
      return `Node would load ${stale.name} from ${path.join(lender, stale.source)}, which is another worktree's code and differs from this one's. Install the dependencies in ${top}, in a node_modules of its own`;
  }
  return null;
}
