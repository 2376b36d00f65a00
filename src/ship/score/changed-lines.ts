import fs from 'node:fs';
import path from 'node:path';
import type { TextChange } from '../../git/diff.ts';
import { diffFolders } from '../../git/diffstat.ts';
import { kindOf } from '../../languages/file-kinds.ts';
import { withoutCommentLines } from '../../languages/reading/comment-lines.ts';
import { withScratch } from '../../system/scratch.ts';
import { fromProjectRoot, type Workspace } from '../workspace.ts';

/** Added plus deleted lines of code, not counting comments. A moved file counts only what changed in it. */
export function countChangedLines(workspace: Workspace, texts: TextChange[]): Promise<number> {
  return withScratch((dir) => {
    // Files are numbered, since two of their names may be one on this disk.
    for (const side of ['before', 'after'] as const) {
      fs.mkdirSync(path.join(dir, side));
      for (const [index, { path: file, [side]: text }] of texts.entries()) {
        if (text !== null) fs.writeFileSync(path.join(dir, side, String(index)), withoutCommentLines(file, text));
      }
    }
    const isCode = (copy: string): boolean =>
      kindOf(fromProjectRoot(workspace, texts[Number(path.basename(copy))]?.path ?? '')) === 'code';
    const stats = diffFolders(dir, 'before', 'after').filter(({ file }) => isCode(file));
    return stats.reduce((sum, { added, deleted }) => sum + (added ?? 0) + (deleted ?? 0), 0);
  });
}
