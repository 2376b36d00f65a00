import { spawnSync } from 'node:child_process';
import type { Platform } from './posix.ts';

export const windows: Platform = {
  hasGroups: false,
  programSuffixes: ['.exe', '.cmd', ''],
  mayExecute: () => true,
  signalGroup(pid) {
    spawnSync('taskkill', ['/pid', String(pid), '/T', '/F'], { windowsHide: true });
  },
  // taskkill ends the whole tree, so there is nothing left to look for.
  listMarked: () => [],
};
