import { buildRevert } from '../../git/build-commit.ts';
import { type Delta, diffCommits, diffIndex, pathsOf } from '../../git/diff.ts';
import { git, splitNul } from '../../git/git.ts';
import { shortId } from '../../git/repository.ts';
import { fileState } from '../../git/tree.ts';
import { sanitize } from '../../output/sanitize.ts';
import { record } from '../../project/events/record.ts';
import { nameFiles } from '../../run/report/wording.ts';
import { DAY, SECOND } from '../../system/duration.ts';
import { undoAlone } from '../commit/journal.ts';
import { readWorkingTree } from '../select/select-files.ts';
import { listShipments } from '../shipment.ts';
import { newShipId, swapsToCommit, workingState, writeSaved } from '../undo/saved-files.ts';
import type { Workspace } from '../workspace.ts';

const REASON = 'The app did not boot with it, so the realcheck watchdog took it back.';

interface OwnCommit {
  commit: string;
  shipId: string;
  subject: string;
}

export interface Remedy {
  head: { from: string; to: string };
  commits: OwnCommit[];
}

/** Newest first. A commit is known by its id in this project's records: a trailer survives a person's amend. */
function ownRecentCommits({ project, top }: Workspace, good: string, head: string): OwnCommit[] {
  const shipIds = new Map(listShipments(project).map(({ commit, id }) => [commit, id]));
  const log = git(top, ['log', '-z', '--topo-order', '--no-show-signature', '--format=%H %ct %B', `${good}..${head}`]);
  const reverted = new Set(log.match(/(?<=This reverts commit )[\da-f]+/g));
  return splitNul(log).flatMap((entry) => {
    const [, commit = '', time, subject = ''] = /^(\w+) (\d+) (.*)/.exec(entry) ?? [];
    const shipId = shipIds.get(commit);
    const isRecent = Date.now() - Number(time) * SECOND < DAY;
    return shipId && isRecent && !reverted.has(commit) ? [{ commit, shipId, subject }] : [];
  });
}

/** Tries the reverts in clean checkouts, so that none is made unless together they bring the app back. */
export async function findRemedy(
  workspace: Workspace,
  boots: (commit: string) => Promise<boolean>,
  good: string,
  head: string,
): Promise<Remedy | null> {
  const commits: OwnCommit[] = [];
  let tip = head;
  for (const own of ownRecentCommits(workspace, good, head)) {
    const revert = await buildRevert(workspace, own.commit, tip, REASON);
    if (!revert) continue;
    tip = revert;
    commits.push(own);
    if (await boots(tip)) return { head: { from: head, to: tip }, commits };
  }
  return null;
}

/** Returns what stands in the way, or null once the reverts are made. */
export async function applyRemedy(workspace: Workspace, { head, commits }: Remedy): Promise<string | null> {
  const { project, top, say } = workspace;
  const index = diffCommits(top, head.from, head.to);
  const id = newShipId();
  const swaps = await swapsToCommit(workspace, id, head.to, pathsOf(index));
  const tree = readWorkingTree(workspace);
  const staged = new Set(pathsOf(diffIndex(top, head.from)));
  // Where the revert brings a file back, an ignored one may lie now.
  const isInTheWay = ({ path, from }: Delta) => (from ? fileState(tree, path) : workingState(top, path));
  const dirty = pathsOf(index.filter((delta) => isInTheWay(delta) || staged.has(delta.path)));
  if (dirty.length > 0)
    return `A shipped commit broke it, but reverting would touch uncommitted work in ${nameFiles(dirty)}`;

  writeSaved(project, id, swaps);
  for (const { commit, subject } of commits) say(`Boot watchdog: reverting ${shortId(commit)} ${sanitize(subject)}`);
  if (!undoAlone(workspace, { id, head, index, swaps })) return 'A commit landed meanwhile';
  for (const { commit, shipId } of commits) {
    record(project, { type: 'ship.revert', id: shipId, commit, by: 'watchdog', savedAs: id });
  }
  say(`Boot watchdog: \`realcheck restore ${id}\` brings the reverted work back into the working tree.`);
  return null;
}
