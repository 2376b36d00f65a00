import fs from 'node:fs';
import path from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { linkToVault, stowCopies } from '../../git/stow.ts';
import { findCopy, keepCopy, shelfAt } from '../../git/vault.ts';
import { writeStored } from '../../project/formats/stored.ts';
import { type Project, projectAt, STATE_DIR, statePath } from '../../project/paths.ts';
import { listDir, removeFolder } from '../../system/files.ts';
import { withLockSync } from '../../system/lock.ts';
import { manifestFormat, manifestPath } from '../manifest.ts';
import { type InstallPlan, makePlan, type Planner, realName } from '../plan/install-plan.ts';
import { RUNTIME } from '../plan/runtime.ts';
import { nearestExisting, refuseUnwritable, removeTemporaries, writeChange } from './write-change.ts';
import { writeOutsideRuns } from './write-outside-runs.ts';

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
  fs.mkdirSync(statePath(project, 'fired'), { recursive: true });
  return done;
}
