import fs from 'node:fs';
import path from 'node:path';
import { commonGitFolder, siblingProjects } from '../../git/worktrees.ts';
import { HOSTS } from '../../hosts/index.ts';
import { FENCES, PRIVATE_GITIGNORE, TEAM_GITIGNORE, WORKTREE_GITIGNORE } from '../../project/fences.ts';
import { findUp, projectAt, STATE_DIR } from '../../project/paths.ts';
import { editIgnoreList, type PatternEdit } from '../edit/ignore-list.ts';
import { withUnixEndings } from '../edit/text-file.ts';
import { isWritable } from '../write/write-change.ts';
import { addChange, holds, type InstallPlan, plannedBytes, realName } from './install-plan.ts';

export const IGNORE_FILE = `${STATE_DIR}/.gitignore`;
/** Relative to the project's root. A leading `!` un-ignores a file. */
export const STATE_PATTERNS = [`${STATE_DIR}/*`, `!${STATE_DIR}/config.yaml`, `!${STATE_DIR}/.gitignore`];
const GIT_LIST = '.gitignore';
/** Packagers that find one of these read it in place of `.gitignore`. */
const PACKAGER_LISTS = ['.npmignore', '.dockerignore', '.containerignore', '.vscodeignore', '.gcloudignore'];
const IGNORES_ALL_STATE = /^(?:\*\*)?\/?\.realcheck\/?\r?$/m;

/** Plans an edit of realcheck's block in an ignore list. A file that held nothing else goes with the block. */
function planIgnoreList(plan: InstallPlan, file: string, edit: PatternEdit): void {
  const name = realName(plan, file);
  const before = plannedBytes(plan, name);
  // Neither git nor a packager reads UTF-16.
  if (before?.includes(0)) return;
  const after = editIgnoreList(name, before ?? Buffer.alloc(0), edit);
  if (before ? after.equals(before) : after.length === 0) return;
  if (before?.length === 0) plan.manifest.emptyFiles[name] = '';
  addChange(plan, name, after.length > 0 || name in plan.manifest.emptyFiles ? after : null);
}

/** Hatchling puts in a source distribution whatever the root's `.gitignore` does not name, and obeys nothing else. */
function packsByRootListAlone(plan: InstallPlan): boolean {
  return holds(plan, 'pyproject.toml', 'hatchling');
}

/** The files that stay on this machine. The config is excepted here, unless `.realcheck/.gitignore` does that. */
function privatePatterns(plan: InstallPlan): string[] {
  const takesConfigBack = holds(plan, IGNORE_FILE, '!config.yaml');
  const hosts = [...plan.manifest.hosts, ...plan.manifest.hooksOnly].map((host) => HOSTS[host]);
  return [
    `/${STATE_DIR}/*`,
    ...(takesConfigBack ? [] : [`!/${STATE_DIR}/config.yaml`, `!/${IGNORE_FILE}`]),
    ...hosts.flatMap(({ settingsFile, sharedSettingsFile }) => (sharedSettingsFile ? `/${settingsFile}` : [])),
  ];
}

function ownFolders({ manifest }: InstallPlan): string[] {
  const skills = Object.keys(manifest.hashes).flatMap((name) => /^(\.[\w./-]+)\/SKILL\.md$/.exec(name)?.[1] ?? []);
  return [STATE_DIR, ...skills, ...manifest.hosts.map((host) => HOSTS[host].settingsFile)];
}

/** Patterns are only ever added, since teammates may have installed for other hosts. */
function planPatterns(plan: InstallPlan, file: string, patterns: string[]): void {
  const text = plannedBytes(plan, file)?.toString('latin1') ?? '';
  const isUsersChoice = !text.includes('realcheck:begin') && IGNORES_ALL_STATE.test(text);
  if (!isUsersChoice) planIgnoreList(plan, file, (present) => [...present, ...patterns]);
}

/**
 * Names realcheck's files in the ignore lists that the project has, since many tools read only the root's. Without a
 * team's install no list is edited, unless the audit trail would otherwise be published.
 */
export function planIgnoreLists(plan: InstallPlan): void {
  const isToEdit = (file: string): boolean => plan.manifest.hosts.length > 0 && plannedBytes(plan, file) !== null;
  if (isToEdit(GIT_LIST) || packsByRootListAlone(plan)) planPatterns(plan, GIT_LIST, privatePatterns(plan));
  for (const file of PACKAGER_LISTS.filter(isToEdit)) planPatterns(plan, file, ownFolders(plan));
}

/** Empties the blocks. If `.realcheck` keeps history, its pattern stays for each packager that would publish it. */
export function planIgnoreListRemoval(plan: InstallPlan, keepsHistory: boolean): void {
  const keepOnly = (file: string, kept: string, isNeeded: boolean): void =>
    planIgnoreList(plan, file, (present) => (keepsHistory && isNeeded && present.includes(kept) ? [kept] : []));
  keepOnly(GIT_LIST, `/${STATE_DIR}/*`, packsByRootListAlone(plan));
  for (const file of PACKAGER_LISTS) keepOnly(file, STATE_DIR, !(file in FENCES));
  if (!keepsHistory) planExcludeRemoval(plan, STATE_DIR, STATE_PATTERNS);
}

/**
 * Adds or removes patterns in `.git/info/exclude`, which holds on every branch and needs no commit. A sandboxed agent
 * may not write the file, and then it is left for the next `init` or `migrate`.
 */
export function planExclude(plan: InstallPlan, action: 'add' | 'remove', patterns: string[]): void {
  const top = findUp(plan.root, '.git');
  const folder = top && commonGitFolder(top);
  if (!top || !folder) return;
  const file = path.join(folder, 'info/exclude');
  if (!isWritable(file) || !isWritable(path.dirname(file))) return;
  const below = path.relative(top, plan.root).split(path.sep).filter(Boolean);
  const prefix = ['', ...below.map((name) => name.replace(/[\\*?[]/g, '\\$&')), ''].join('/');
  const anchor = (pattern: string): string => pattern.replace(/^!?/, (sign) => sign + prefix);
  const anchored = patterns.map((pattern) => Buffer.from(anchor(pattern)).toString('latin1'));
  planIgnoreList(plan, file, (present) =>
    action === 'add' ? [...present, ...anchored] : present.filter((pattern) => !anchored.includes(pattern)),
  );
}

/** All worktrees share the patterns, so the last one that has `file` removes them. */
export function planExcludeRemoval(plan: InstallPlan, file: string, patterns: string[] = [file]): void {
  const isNeeded = siblingProjects(projectAt(plan.root)).some(({ root }) => fs.existsSync(path.join(root, file)));
  if (!isNeeded) planExclude(plan, 'remove', patterns);
}

/** The ignore file's text, if realcheck wrote it. */
export function ownIgnoreText(plan: InstallPlan): string | undefined {
  const text = withUnixEndings(plannedBytes(plan, IGNORE_FILE)?.toString() ?? '');
  return [TEAM_GITIGNORE, PRIVATE_GITIGNORE, WORKTREE_GITIGNORE].find((own) => own === text);
}

/** Writes `.realcheck/.gitignore`. An ignore file that is the team's or the user's stays. */
export function planIgnoreFile(plan: InstallPlan, text: string): void {
  const own = ownIgnoreText(plan);
  const stays = own === undefined ? plannedBytes(plan, IGNORE_FILE) !== null : own === TEAM_GITIGNORE || own === text;
  if (!stays) addChange(plan, IGNORE_FILE, text);
}
