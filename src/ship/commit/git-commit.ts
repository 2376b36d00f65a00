import fs from 'node:fs';
import path from 'node:path';
import type { CheckResult } from '../../check/result.ts';
import { git } from '../../git/git.ts';
import { withoutPostCommit } from '../../git/hooks.ts';
import { privateIndex, stageFiles } from '../../git/index-file.ts';
import { withScratch } from '../../system/scratch.ts';
import { shellQuote } from '../../system/shell-quote.ts';
import type { Shipment } from '../shipment.ts';
import { failureOf, workingTreeSite } from '../stages/ship-site.ts';
import type { Workspace } from '../workspace.ts';

/** Who commits, and how they sign. CI is left as it is, because hook managers stand down when it is set. */
const COMMIT_VARIABLES = /^(?:GIT_(?:AUTHOR|COMMITTER|CONFIG)_|SSH_AUTH_SOCK$|GPG_|GNUPGHOME$)/;

function idTrailer(id: string): string {
  return `Realcheck-Ship: ${id}`;
}

export interface CommitFailure {
  text: string;
  /** Git exits with 1 when a hook says no, and with 128 over a fault of its own, such as a missing name or key. */
  byHook: boolean;
}

/**
 * `git commit`, with the user's hooks, from an index that holds HEAD and the change alone. It runs like a check, so a
 * hook cannot hang it or outlive it. `onCommitted` is called as soon as the branch has moved.
 */
export function gitCommit(
  workspace: Workspace,
  shipment: Shipment,
  onCommitted: () => void,
): Promise<CommitFailure | null> {
  const { top } = workspace;
  const { id, base, plan: checks, confidence, decision, approvedByPerson } = shipment;
  return withScratch(async (dir) => {
    const indexEnv = privateIndex(workspace, base, dir);
    stageFiles(top, base, Object.keys(shipment.files), indexEnv);
    const messageFile = path.join(dir, 'message');
    fs.writeFileSync(messageFile, `${shipment.message}\n`);
    const trailers = [
      `Realcheck-Confidence: ${confidence}`,
      `Realcheck-Decision: ${approvedByPerson ? 'approved' : decision}`,
      idTrailer(id),
    ].map((trailer) => `--trailer=${trailer}`);
    const args = ['commit', '--quiet', '--cleanup=whitespace', `--file=${messageFile}`, ...trailers];
    const passEnv = [
      ...checks.shell.passEnv,
      'CI',
      ...Object.keys(process.env).filter((name) => COMMIT_VARIABLES.test(name)),
    ];
    const run = (words: string[]): Promise<CheckResult> => {
      const spec = { ...checks.shell, command: words.map(shellQuote).join(' '), cwd: top, passEnv };
      return workingTreeSite(workspace).run(spec, {
        isPlain: true,
        adaptEnv: (own) => ({ ...own, ...indexEnv, GIT_EDITOR: ':' }),
      });
    };
    return withoutPostCommit(workspace, async ({ words, postCommit }) => {
      const result = await run([...words, ...args]);
      const text = failureOf('git commit', result);
      if (text) return { text, byHook: result.ending.kind === 'exit' && result.ending.code === 1 };
      if (postCommit) {
        onCommitted();
        // As in git, its exit code decides nothing.
        await run(['sh', '-c', 'exec "$0"', postCommit]);
      }
      return null;
    });
  });
}

export interface MadeCommit {
  commit: string;
  parent: string;
}

/** The shipment's commit in this branch. If git said that it committed, a hook may have removed the trailer. */
export function findCommit({ top }: Workspace, { id, base }: Shipment, surelyMade: boolean): MadeCommit | null {
  const since = (...filter: string[]): string[] =>
    git(top, ['rev-list', '--parents', '--reverse', ...filter, `${base}..HEAD`])
      .split('\n', 1)[0]
      ?.split(' ') ?? [];
  const marked = since('--fixed-strings', `--grep=${idTrailer(id)}`);
  const [commit, parent] = marked[0] || !surelyMade ? marked : since('--first-parent');
  return commit && parent ? { commit, parent } : null;
}
