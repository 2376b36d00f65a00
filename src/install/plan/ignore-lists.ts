import { HOSTS } from '../../hosts/index.ts';
import { FENCES } from '../../project/fences.ts';
import { STATE_DIR } from '../../project/paths.ts';
import { editIgnoreList, type PatternEdit } from '../edit/ignore-list.ts';
import { IGNORE_FILE } from './fences.ts';
import { addChange, holds, type InstallPlan, plannedBytes, realName } from './install-plan.ts';

const GIT_LIST = '.gitignore';
/** Packagers that find one of these read it in place of `.gitignore`. */
const PACKAGER_LISTS = ['.npmignore', '.dockerignore', '.containerignore', '.vscodeignore', '.gcloudignore'];
const IGNORES_ALL_STATE = /^(?:\*\*)?\/?\.realcheck\/?\r?$/m;

/** Plans an edit of realcheck's block in an ignore list. A file that held nothing else goes with the block. */
export function planIgnoreList(plan: InstallPlan, file: string, edit: PatternEdit): void {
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
  const keeping =
    (pattern: string, isNeeded: boolean): PatternEdit =>
    (present) =>
      present.filter((each) => keepsHistory && isNeeded && each === pattern);
  planIgnoreList(plan, GIT_LIST, keeping(`/${STATE_DIR}/*`, packsByRootListAlone(plan)));
  for (const file of PACKAGER_LISTS) planIgnoreList(plan, file, keeping(STATE_DIR, !(file in FENCES)));
}
