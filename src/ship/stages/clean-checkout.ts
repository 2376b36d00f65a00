import { runTrial, type Trial } from '../../check/copy/trial.ts';
import type { Site } from '../../check/site.ts';
import { type Version, workingVersion } from '../../checkout/overlay.ts';
import { readBlobs } from '../../git/blobs.ts';
import { type Delta, diffCommits, pathsOf, readTexts } from '../../git/diff.ts';
import { changedPaths } from '../../git/tree.ts';
import { sanitize } from '../../output/sanitize.ts';
import { nameFiles } from '../../run/report/wording.ts';
import { describeError } from '../../system/errors.ts';
import { readWorkingTree, type WorkingTree } from '../select/select-files.ts';
import type { Shipment } from '../shipment.ts';
import type { Workspace } from '../workspace.ts';
import { findLeftOutImport, sourcesAmong } from './left-out.ts';
import { type Candidate, checkSyntax, runProbes, sayStage } from './pipeline.ts';
import { reachingTests } from './reaching-tests.ts';
import { copySource, prepareCopy, unbuiltContents } from './ship-site.ts';

export interface CommitReport {
  /** Why the commit is bad. */
  errors: string[];
  syntaxError?: string;
  /** Why it is not known whether it is. */
  unchecked?: string;
}

interface Committed extends Candidate {
  commit: string;
  /** The change as it passed in the working tree, before any git hook ran. */
  passed: Delta[];
}

interface Attempt {
  errors: string[];
  /** Shown only for the attempt that decides. */
  lines: string[];
}

/** Where a git hook made the commit differ from what had passed: the entry that passed. */
function beforeHooks(top: string, { base, commit, passed }: Committed): Map<string, string | null> {
  const committed = diffCommits(top, base, commit);
  const entries = new Map(committed.map(({ path, from }) => [path, from]));
  for (const { path, to } of passed) entries.set(path, to);
  for (const { path, to } of committed) if (entries.get(path) === to) entries.delete(path);
  return entries;
}

/** The files that passed before the commit, uncommitted ones included. Null if the commit holds just those. */
function controlFor(tree: WorkingTree, committed: Committed, leftOut: string[]): Version | null {
  const entries = beforeHooks(tree.top, committed);
  if (entries.size === 0 && leftOut.length === 0) return null;
  const control = workingVersion(tree);
  const blobs = readBlobs(tree.top, [...entries.values()]);
  for (const [file, entry] of entries) control.overlay.set(file, entry ? (blobs.get(entry) ?? 'live') : null);
  return control;
}

/** Module tests stand in for a missing verification command. */
async function attempt(workspace: Workspace, committed: Committed, site: Site): Promise<Attempt> {
  const { checks } = committed;
  const lines: string[] = [];
  const quiet = { ...workspace, say: (line: string): void => void lines.push(line) };
  const unprepared = await prepareCopy(checks, site);
  if (checks.prepare) sayStage(quiet, 'prepare', !unprepared, sanitize(checks.prepare));
  if (unprepared) return { errors: [sanitize(unprepared)], lines };
  const tests = checks.check ? [] : checks.moduleTests;
  const { errors } = await runProbes(quiet, committed, { ...site, role: 'commit' }, tests);
  return { errors, lines };
}

/** When no copy gives an answer, an import of an uncommitted file still shows that the commit is broken. */
function reportLeftOutImport(tree: WorkingTree, { texts }: Committed): CommitReport | null {
  const missing = findLeftOutImport(tree, texts);
  return missing && { errors: [`${missing.by} imports ${missing.file}, which was left out of the commit.`] };
}

/** The live tree's build output may have been compiled from source that the commit lacks. */
function doubtBuiltPass(leftOut: string[]): CommitReport {
  const sources = sourcesAmong(leftOut);
  if (sources.length === 0) return { errors: [] };
  const unchecked = `it passes only with your ignored build output, which may hold uncommitted work from ${nameFiles(sources)}. Set ship.prepare to the build command`;
  return { errors: [], unchecked };
}

/** The control is the working tree, so the parent commit may well be red. */
async function tryCommit(workspace: Workspace, committed: Committed): Promise<CommitReport> {
  const { checks, commit } = committed;
  const broken = await checkSyntax(workspace, committed);
  if (broken) return broken;
  const tree = readWorkingTree(workspace);
  const leftOut = changedPaths({ ...tree, head: commit, files: {} }, tree);
  const control = controlFor(tree, committed, leftOut);
  const tryWith = (only?: string[]): Promise<Trial<Attempt>> =>
    runTrial<Attempt>(copySource(workspace, checks), {
      subject: { commit },
      control,
      contents: [...unbuiltContents(checks), 'everything'],
      run: (site) => attempt(workspace, { ...committed, only }, site),
      failureOf: ({ errors }) => errors.at(-1)?.split('\n', 1)[0] ?? null,
    });
  // These very files have passed as a whole, so all that is left to show is that the change works without the rest.
  const maySelect = !control && !checks.prepare && checks.selectable.length > 0;
  const only = maySelect ? reachingTests(tree.top, pathsOf(committed.passed), committed.texts) : undefined;
  const part = only && (await tryWith(only));
  // A test may fail only when it runs alone.
  const trial = part?.kind === 'passed' ? part : await tryWith();
  if (trial.kind === 'inconclusive') {
    for (const error of trial.lastFailure?.errors ?? []) workspace.say(`In the checkout, ${error}`);
    return reportLeftOutImport(tree, committed) ?? { errors: [], unchecked: trial.why };
  }
  const { errors, lines } = trial.outcome;
  const isDoubtful = trial.kind === 'passed' && trial.contents === 'everything';
  const report = isDoubtful ? (reportLeftOutImport(tree, committed) ?? doubtBuiltPass(leftOut)) : { errors };
  const standsAsShown = !isDoubtful || (report.errors.length === 0 && !report.unchecked);
  if (standsAsShown) for (const line of lines) workspace.say(line);
  return report;
}

/** Checks a commit of the shipment in a clean checkout. A fault of realcheck's own leaves it unchecked, not bad. */
export async function checkCommit(workspace: Workspace, shipment: Shipment, commit: string): Promise<CommitReport> {
  const { plan: checks, base, deltas: passed } = shipment;
  try {
    const texts = readTexts(workspace.top, diffCommits(workspace.top, base, commit));
    return await tryCommit(workspace, { checks, base, texts, commit, passed });
  } catch (error) {
    return { errors: [], unchecked: describeError(error) };
  }
}
