import fs from 'node:fs';
import path from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { amendSnapshot, recallSnapshot } from '../../git/snapshot.ts';
import { linkToVault, stowCopies } from '../../git/stow.ts';
import { changedPaths, readTree } from '../../git/tree.ts';
import { findCopy, keepCopy, shelfAt } from '../../git/vault.ts';
import { writeStored } from '../../project/formats/stored.ts';
import { type Project, projectAt, STATE_DIR, statePath } from '../../project/paths.ts';
import { listRuns } from '../../run/list.ts';
import { isFinal } from '../../run/schema.ts';
import { listDir, removeFolder } from '../../system/files.ts';
import { withLockSync } from '../../system/lock.ts';
import { manifestFormat, manifestPath } from '../manifest.ts';
import { type InstallPlan, makePlan, type Planner, realName } from '../plan/install-plan.ts';
import { RUNTIME } from '../plan/runtime.ts';
import { nearestExisting, refuseUnwritable, removeTemporaries, writeChange } from './write-change.ts';

/**
 * Makes what `write` does to the plan's files part of what each unfinished run began with, so that it is neither
 * judged nor shipped as the agent's work. A file that had already changed during a run stays part of its change.
 */
function writeOutsideRuns(project: Project, plan: InstallPlan, write: () => void): void {
  const snapshots = listRuns(project).runs.flatMap(({ project: home, run }) => {
    const id = home === project && !isFinal(run) && run.snapshot;
    const snapshot = id && recallSnapshot(project, id);
    const before = snapshot && readTree(snapshot.tree.top, snapshot.tree);
    return before ? { snapshot, before } : [];
  });
  write();
  for (const { snapshot, before } of snapshots) {
    const runsOwn = changedPaths(snapshot.tree, before);
    const after = readTree(before.top, before) ?? before;
    const isPlanned = (file: string): boolean =>
      plan.changes.has(path.relative(plan.root, path.join(before.top, file)).replaceAll(path.sep, '/'));
    amendSnapshot(project, snapshot, after, changedPaths(before, after, runsOwn).filter(isPlanned));
  }
}

function saveEdits({ root, changes, notes }: InstallPlan): void {
  const project = projectAt(root);
  const shelf = shelfAt(project, 'backups');
  const folder = new Date().toISOString().replaceAll(':', '-');
  for (const { name, before, saveFirst } of changes.values()) {
    if (!saveFirst || before === null) continue;
    const copy = `${folder}/${name.replaceAll('../', '')}`;
    keepCopy(project, shelf, copy, (file) => fs.writeFileSync(file, before, { mode: 0o600 }));
    linkToVault(shelf);
    const saved = path.relative(root, findCopy(shelf, copy));
    notes.push(`${name} differed from what realcheck last wrote here. That version is saved as ${saved}.`);
  }
}

/** Saves the user's edits, writes each change, and moves to the vault what an earlier release kept in the project. */
export function writeChanges(plan: InstallPlan): void {
  saveEdits(plan);
  for (const change of plan.changes.values()) writeChange(plan, change);
  stowCopies(projectAt(plan.root));
}

/**
 * Plans once to refuse bad input before anything exists, and again under the lock, since another process may have
 * written in between.
 */
export function withCheckedPlan(project: Project, planner: Planner, write: (plan: InstallPlan) => void): InstallPlan {
  const draft = makePlan(project, planner);
  if (draft.changes.size === 0 && isDeepStrictEqual(draft.installed, draft.manifest)) return draft;
  for (const change of draft.changes.values()) refuseUnwritable(draft, change);
  return withLockSync(statePath(project, 'install.lock'), () => {
    const plan = makePlan(project, planner);
    write(plan);
    return plan;
  });
}

function noteEmptyFolders(plan: InstallPlan): void {
  const created = [...plan.changes.values()].filter(({ name, before }) => !before && !name.startsWith(STATE_DIR));
  for (const folder of new Set(created.map(({ name }) => nearestExisting(path.resolve(plan.root, name))))) {
    if (listDir(folder).length === 0) plan.manifest.emptyFolders.push(realName(plan, folder));
  }
}

/** Installs what the planner asks for. After a kill at any point, the same call finishes the job. */
export function install(project: Project, planner: Planner): InstallPlan {
  const done = withCheckedPlan(project, planner, (plan) => {
    const { installed, manifest } = plan;
    noteEmptyFolders(plan);
    removeTemporaries(manifestPath(project));
    // Written first, with the old hashes, so that after a kill an old file is not taken for the user's edit.
    const hashes = { ...manifest.hashes, ...installed?.hashes };
    writeStored(manifestPath(project), manifestFormat, { ...manifest, hashes, release: installed?.release ?? null });
    if ([...plan.changes.keys()].some((name) => name.startsWith(`${RUNTIME}/dist/`))) {
      removeFolder(statePath(project, 'cache'));
    }
    writeOutsideRuns(project, plan, () => writeChanges(plan));
    writeStored(manifestPath(project), manifestFormat, manifest);
  });
  // The launcher notes each call here, and making the folder would cost it a process.
  for (const markers of ['fired', 'sessions']) fs.mkdirSync(statePath(project, markers), { recursive: true });
  return done;
}
