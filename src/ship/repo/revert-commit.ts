import { git, gitBytes, tryGit } from '../../git/git.ts';
import { privateIndex } from './index-file.ts';
import { withScratch } from './scratch.ts';
import type { Workspace } from './workspace.ts';

/**
 * A commit on top of `onto` that takes `commit` back, or null when later commits changed the same lines. It moves
 * no branch and runs no hook: a hook may be what broke the commit.
 */
export function buildRevert(workspace: Workspace, commit: string, onto: string, why: string): Promise<string | null> {
  const { top } = workspace;
  return withScratch((dir) => {
    const env = privateIndex(workspace, onto, dir);
    const patch = gitBytes(top, ['diff-tree', '-p', '--binary', '--full-index', '--no-renames', commit, `${commit}^`]);
    const apply = ['apply', '--cached', '--3way', '--whitespace=nowarn'];
    if (patch.length > 0 && !tryGit(top, apply, { input: patch, env }).ok) return null;
    const tree = git(top, ['write-tree'], { env }).trim();
    const subject = git(top, ['log', '-1', '--no-show-signature', '--format=%s', commit]).trim();
    const signs = tryGit(top, ['config', '--type=bool', 'commit.gpgSign']).stdout.trim() === 'true';
    const input = `Revert "${subject}"\n\nThis reverts commit ${commit}.\n\n${why}\n`;
    return git(top, ['commit-tree', ...(signs ? ['-S'] : []), '-p', onto, tree], { input }).trim();
  });
}
