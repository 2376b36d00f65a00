import { diffCommits, pathsOf } from '../../git/diff.ts';
import { headOf, requireQuietRepository, shortId } from '../../git/repository.ts';
import { fileState } from '../../git/tree.ts';
import { sanitize } from '../../output/sanitize.ts';
import { nameFiles } from '../../run/report/wording.ts';
import { readJournal } from '../commit/journal.ts';
import { withRecovery } from '../commit/recovery.ts';
import { readWorkingTree } from '../select/select-files.ts';
import { isNested, type Workspace } from '../workspace.ts';
import { type Blame, findBlame } from './blame.ts';
import { type Booter, type BootFailure, createBooter, goodCommits, recordGoodBoot } from './boot.ts';
import { restoreGoodFiles } from './restore-good.ts';
import { applyRemedy, findRemedy } from './revert-own.ts';

export interface WatchdogResult {
  boots: boolean;
  /** The commits that were reverted, newest first. */
  reverted: string[];
  /** The ID under which `--restore` saved the files that it replaced. */
  restoreId: string | null;
  /** Why it does not boot, and what to do. */
  problem: string | null;
}

const BOOTS: WatchdogResult = { boots: true, reverted: [], restoreId: null, problem: null };

function broken(problem: string, reverted: string[] = []): WatchdogResult {
  return { boots: false, reverted, restoreId: null, problem };
}

function blameUncommitted(workspace: Workspace): string {
  const tree = readWorkingTree(workspace);
  const files = Object.keys(tree.files).sort(
    (a, b) => Number(!!fileState(tree, a)?.added) - Number(!!fileState(tree, b)?.added),
  );
  return `HEAD boots in a clean checkout, so the cause is ${files.length > 0 ? `uncommitted work: ${nameFiles(files)}` : 'in ignored files'}`;
}

/** Reverts realcheck's own commits if they are the cause. `good` is then the newest commit known to boot. */
async function repairHistory(
  workspace: Workspace,
  boot: Booter,
  head: string,
  blame: Exclude<Blame, { on: 'nothing' }>,
): Promise<{ good: string; reverted: string[]; cause: string | null }> {
  if (blame.on === 'working tree') return { good: head, reverted: [], cause: blameUncommitted(workspace) };
  const { good, contents } = blame;
  if (blame.on === 'unknown') {
    const cause = `In a temporary copy ${shortId(good)} boots, but HEAD fails in another way than it does here, so no commit is shown to be the cause`;
    return { good, reverted: [], cause };
  }
  // A revert that cannot be tried counts as not booting.
  const boots = (tip: string): Promise<boolean> =>
    boot.at(tip, contents).then(
      (failure) => failure === null,
      () => false,
    );
  const remedy = await findRemedy(workspace, boots, good, head);
  if (!remedy) {
    const files = nameFiles(pathsOf(diffCommits(workspace.top, good, head)));
    const cause = `Reverting realcheck's commits of the last 24 hours would not help, so the cause is another commit since ${shortId(good)}, in ${files}`;
    return { good, reverted: [], cause };
  }
  const obstacle = await applyRemedy(workspace, remedy);
  if (obstacle) return { good, reverted: [], cause: obstacle };
  recordGoodBoot(workspace, remedy.head.to);
  const cause = (await boot.live()) === null ? null : blameUncommitted(workspace);
  return { good: remedy.head.to, reverted: remedy.commits.map(({ commit }) => commit), cause };
}

async function repair(
  workspace: Workspace,
  boot: Booter,
  live: BootFailure,
  restore: boolean,
): Promise<WatchdogResult> {
  requireQuietRepository(workspace);
  const known = goodCommits(workspace);
  if (known.length === 0) return broken('No good boot has been recorded yet, so there is nothing to go back to.');
  const head = headOf(workspace);
  const blame = await findBlame(boot, live, head, known);
  if (blame.on === 'nothing') return broken(sanitize(blame.why));
  const { good, reverted, cause } = await repairHistory(workspace, boot, head, blame);
  if (!cause) return { ...BOOTS, reverted };
  const advice = '`realcheck watchdog --restore` saves those files and puts the last good ones back.';
  if (!restore) return broken(`${cause}. ${advice}`, reverted);
  const restoreId = await restoreGoodFiles(workspace, boot, good);
  return restoreId
    ? { ...BOOTS, reverted, restoreId }
    : broken(`${cause}. The last good files do not boot here.`, reverted);
}

/** Boots the app, and repairs what it may if that fails. A good boot takes no lock, so it never waits for a ship. */
export async function watchBoot(workspace: Workspace, restore: boolean): Promise<WatchdogResult> {
  const boot = createBooter(workspace);
  if (readJournal(workspace.project) && !isNested(workspace)) await withRecovery(workspace, async () => {});
  const head = headOf(workspace);
  const failure = await boot.live();
  if (failure === null) {
    if (!isNested(workspace)) recordGoodBoot(workspace, head);
    return BOOTS;
  }
  workspace.say(`Boot watchdog: ${sanitize(failure.text)}`);
  if (isNested(workspace)) return broken('A ship is checking this change, and will decide about it.');
  return withRecovery(workspace, async () => {
    // Another watchdog may have repaired it while this one waited for the lock.
    const isRepaired = headOf(workspace) !== head && (await boot.live()) === null;
    return isRepaired ? BOOTS : repair(workspace, boot, failure, restore);
  });
}
