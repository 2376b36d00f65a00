import fs from 'node:fs';
import path from 'node:path';
import { readStatus } from '../../git/status.ts';
import { isSourceFile } from '../../languages/test-files.ts';
import { findUp, type Project } from '../../project/paths.ts';

/** Only source counts: a check may write reports and logs of its own. */
export function sourceEditedSince(project: Project, time: number): boolean {
  const top = findUp(project.root, '.git');
  if (!top) return false;
  const editedAt = (file: string): number =>
    fs.lstatSync(path.join(top, file), { throwIfNoEntry: false })?.mtimeMs ?? 0;
  return (readStatus(top)?.entries ?? []).some(({ path: file }) => isSourceFile(file) && editedAt(file) > time);
}
