import fs from 'node:fs';
import path from 'node:path';
import { git } from '../../git/git.ts';
import { shellQuote } from '../../store/shell-quote.ts';
import type { Shipment } from '../shipment.ts';
import { failureOf, liveSite } from '../stages/site.ts';
import { privateIndex, stageFiles } from './index-file.ts';
import { withScratch } from './scratch.ts';
import type { Workspace } from './workspace.ts';

/** Who commits, and how they sign. CI is left as it is, because hook managers stand down when it is set. */
const COMMIT_VARIABLES = /^(?:GIT_(?:AUTHOR|COMMITTER|CONFIG)_|SSH_AUTH_SOCK$|GPG_|GNUPGHOME$)/;

function idTrailer(id: string): string {
  return `Realcheck-Ship: ${id}`;
}

/**
 * `git commit`, with the user's hooks, from an index that holds HEAD and the change alone. It runs like a check, so a
 * hook cannot hang it or outlive it. Returns why it failed, or null.
 */
export function gitCommit(workspace: Workspace, shipment: Shipment): Promise<string | null> {
  const { top, env } = workspace;
  const { id, base, plan, confidence, decision, approvedByPerson } = shipment;
  return withScratch(async (dir) => {
    const indexEnv = privateIndex(workspace, base, dir);
    stageFiles(top, Object.keys(shipment.files), indexEnv);
    const messageFile = path.join(dir, 'message');
    fs.writeFileSync(messageFile, `${shipment.message}\n`);
    const trailers = [
      `Realcheck-Confidence: ${confidence}`,
      `Realcheck-Decision: ${approvedByPerson ? 'approved' : decision}`,
      idTrailer(id),
    ].map((trailer) => `--trailer=${trailer}`);
    const words = ['git', 'commit', '--quiet', '--cleanup=whitespace', `--file=${messageFile}`, ...trailers];
    const passEnv = [...plan.shell.passEnv, 'CI', ...Object.keys(env).filter((name) => COMMIT_VARIABLES.test(name))];
    const spec = { ...plan.shell, command: words.map(shellQuote).join(' '), cwd: top, passEnv };
    return failureOf(
      'git commit',
      await liveSite(workspace).run(spec, { adaptEnv: (own) => ({ ...own, ...indexEnv }) }),
    );
  });
}

/** The shipment's commit in this branch. If git said that it committed, a hook may have removed the trailer. */
export function findCommit(
  { top }: Workspace,
  { id, base }: Shipment,
  surelyMade: boolean,
): { commit: string; parent: string } | null {
  const since = (...filter: string[]): string[] =>
    git(top, ['rev-list', '--parents', '--reverse', ...filter, `${base}..HEAD`])
      .split('\n', 1)[0]
      ?.split(' ') ?? [];
  const marked = since('--fixed-strings', `--grep=${idTrailer(id)}`);
  const [commit, parent] = marked[0] || !surelyMade ? marked : since('--first-parent');
  return commit && parent ? { commit, parent } : null;
}
