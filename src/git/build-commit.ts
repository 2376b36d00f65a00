import { withScratch } from '../system/scratch.ts';
import { git, gitBytes, isConfigOn, tryGit } from './git.ts';
import { privateIndex, stageFiles } from './index-file.ts';
import type { Repository } from './repository.ts';

/**
 * A commit on top of `onto` that takes `commit` back, or null when later commits changed the same lines. It moves
 * no branch and runs no hook: a hook may be what broke the commit.
 */
export function buildRevert(repository: Repository, commit: string, onto: string, why: string): Promise<string | null> {
  const { top } = repository;
  return withScratch((dir) => {
    const env = privateIndex(repository, onto, dir);
    const patch = gitBytes(top, ['diff-tree', '-p', '--binary', '--full-index', '--no-renames', commit, `${commit}^`]);
    const apply = ['apply', '--cached', '--3way', '--whitespace=nowarn'];
    if (patch.length > 0 && !tryGit(top, apply, { input: patch, env }).ok) return null;
    const tree = git(top, ['write-tree'], { env }).trim();
    const subject = git(top, ['log', '-1', '--no-show-signature', '--format=%s', commit]).trim();
    const signs = isConfigOn(top, 'commit.gpgSign');
    const input = `Revert "${subject}"\n\nThis reverts commit ${commit}.\n\n${why}\n`;
    return git(top, ['commit-tree', ...(signs ? ['-S'] : []), '-p', onto, tree], { input }).trim();
  });
}

/** A commit of some working files on top of `base`, on no branch. */
export function buildDraft(repository: Repository, base: string, files: string[]): Promise<string> {
  const { top } = repository;
  return withScratch((dir) => {
    const env = privateIndex(repository, base, dir);
    stageFiles(top, base, files, env);
    const tree = git(top, ['write-tree'], { env }).trim();
    const nobody = ['-c', 'user.name=realcheck', '-c', 'user.email=realcheck@localhost'];
    return git(top, [...nobody, 'commit-tree', '-p', base, '-m', 'Draft', tree]).trim();
  });
}
