import fs from 'node:fs';
import { siblingProjects } from '../../src/git/worktrees.ts';
import type { InterruptedShip } from '../../src/ship/interrupted.ts';
import { journalPath } from '../../src/ship/journal-path.ts';
import type { Project } from '../../src/store/project.ts';

/** The interrupted ships of every worktree, for `status` and `doctor`. */
export async function shipsToFinish(project: Project): Promise<InterruptedShip[]> {
  const homes = [project, ...siblingProjects(project)].filter((home) => fs.existsSync(journalPath(home)));
  return homes.length === 0 ? [] : (await import('../../src/ship/interrupted.ts')).findInterruptedShips(homes);
}
