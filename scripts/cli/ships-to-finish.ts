import fs from 'node:fs';
import { siblingProjects } from '../../src/git/worktrees.ts';
import type { Project } from '../../src/project/paths.ts';
import { shipJournalPath } from '../../src/project/paths.ts';
import type { InterruptedShip } from '../../src/ship/commit/interrupted.ts';

/** The interrupted ships of every worktree, for `status` and `doctor`. */
export async function shipsToFinish(project: Project): Promise<InterruptedShip[]> {
  const homes = [project, ...siblingProjects(project)].filter((home) => fs.existsSync(shipJournalPath(home)));
  return homes.length === 0 ? [] : (await import('../../src/ship/commit/interrupted.ts')).findInterruptedShips(homes);
}
