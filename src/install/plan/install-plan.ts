import fs from 'node:fs';
import path from 'node:path';
import type { Project } from '../../project/paths.ts';
import { UsageError } from '../../system/errors.ts';
import { unlessMissing } from '../../system/files.ts';
import { openText, type TextFile } from '../edit/text-file.ts';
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

/**
 * Plans adding realcheck's part to a file that is also the user's, or taking it out. The file is created if need be,
 * and goes again once it holds nothing else.
 */
export function planEdit(
  plan: InstallPlan,
  file: string,
  edit: (opened: TextFile) => { text: string; saveFirst?: boolean },
): void {
  const name = realName(plan, file);
  const before = plannedBytes(plan, name);
  const opened = openText(name, before);
  const { text, saveFirst } = edit(opened);
  if (text === opened.text) return;
  const { emptyFiles } = plan.manifest;
  if (before !== null && opened.text.trim() === '') emptyFiles[name] = before.toString();
  addChange(plan, name, text === '' ? (emptyFiles[name] ?? null) : opened.bom + text, saveFirst);
}
