import { createHash } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import type { Project } from '../../project/paths.ts';
import { UsageError } from '../../system/errors.ts';
import { unlessMissing } from '../../system/files.ts';
import { emptyManifest, type Manifest, readManifest } from '../manifest.ts';

export interface Change {
  /** Relative to the project, with `/`, and with links followed. */
  name: string;
  before: Buffer | null;
  /** Null removes the file. */
  after: Buffer | null;
  /** The user's edit would be lost, so `before` is saved first. */
  saveFirst: boolean;
}

/** Everything that a command will write, worked out before any of it is. */
export interface InstallPlan {
  /** With links in its path followed. */
  root: string;
  installed: Manifest | null;
  manifest: Manifest;
  changes: Map<string, Change>;
  notes: string[];
}

export type Planner = (plan: InstallPlan) => void;

export function makePlan(project: Project, planner: Planner): InstallPlan {
  const installed = readManifest(project);
  const manifest = structuredClone(installed ?? emptyManifest());
  const plan = { root: fs.realpathSync(project.root), installed, manifest, changes: new Map(), notes: [] };
  planner(plan);
  return plan;
}

/** Follows links even where the end of the path, or of a link, does not exist yet. */
function followLinks(file: string): string {
  const real = unlessMissing(() => fs.realpathSync.native(file));
  if (real !== null) return real;
  const folder = followLinks(path.dirname(file));
  const here = path.join(folder, path.basename(file));
  const isLink = unlessMissing(() => fs.lstatSync(here).isSymbolicLink());
  return isLink ? followLinks(path.resolve(folder, fs.readlinkSync(here))) : here;
}

/** One name for each file, so that a file linked to another is edited once and stays a link. */
export function realName(plan: InstallPlan, file: string): string {
  return path.relative(plan.root, followLinks(path.resolve(plan.root, file))).replaceAll(path.sep, '/');
}

/** A file's bytes as the plan so far leaves them. */
export function plannedBytes(plan: InstallPlan, name: string): Buffer | null {
  const change = plan.changes.get(name);
  if (change) return change.after;
  const file = path.resolve(plan.root, name);
  const stat = unlessMissing(() => fs.statSync(file));
  if (stat === null) return null;
  if (!stat.isFile()) throw new UsageError(`${name} is not a regular file. Move it aside.`);
  return fs.readFileSync(file);
}

/** Whether the file, as the plan so far leaves it, contains `sign`. */
export function holds(plan: InstallPlan, name: string, sign: string): boolean {
  return plannedBytes(plan, name)?.includes(sign) ?? false;
}

/** Plans a file's new content, or with null its removal. */
export function addChange(plan: InstallPlan, name: string, content: Buffer | string | null, saveFirst = false): void {
  const change = plan.changes.get(name) ?? { name, before: plannedBytes(plan, name), saveFirst };
  const after = content === null ? null : Buffer.from(content);
  plan.changes.set(name, { ...change, after, saveFirst: change.saveFirst || saveFirst });
}

export function hashOf(content: Buffer | string): string {
  return createHash('sha256').update(content).digest('hex').slice(0, 32);
}
