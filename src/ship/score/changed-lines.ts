import fs from 'node:fs';
import path from 'node:path';
import { parseLineCounts, type TextChange } from '../../git/diff.ts';
import { tryGit } from '../../git/git.ts';
import { kindOf } from '../../languages/file-kinds.ts';
import { UsageError } from '../../system/errors.ts';
import { withScratch } from '../../system/scratch.ts';
import { fromProjectRoot, type Workspace } from '../workspace.ts';
import { withoutCommentLines } from './comment-lines.ts';

const NUMSTAT = ['diff', '--no-index', '--numstat', '-z', '-M', '--no-ext-diff', '--no-textconv'];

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
    const { stdout, stderr } = tryGit(dir, [...NUMSTAT, 'before', 'after']);
    if (stdout === '' && /^(?:fatal|error):/m.test(stderr)) throw new UsageError(`git diff failed: ${stderr.trim()}`);
    const isCode = (copy: string): boolean =>
      kindOf(fromProjectRoot(workspace, texts[Number(path.basename(copy))]?.path ?? '')) === 'code';
    return [...parseLineCounts(stdout)].reduce((sum, [copy, count]) => sum + (isCode(copy) ? count : 0), 0);
  });
}
