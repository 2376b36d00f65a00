import fs from 'node:fs';
import { isAccepted } from '../check/result.ts';
import { loadSnapshot } from '../git/snapshot.ts';
import { hasMoved, readTree } from '../git/tree.ts';
import { preview, sanitize } from '../output/sanitize.ts';
import { decisionEvents, record } from '../project/events/record.ts';
import type { Project } from '../project/paths.ts';
import { diffForPerson } from '../review/diff/read-diff.ts';
import { SENT_BACK } from '../review/schema.ts';
import { changedByLaterRuns } from '../run/changes/read-changes.ts';
import { tolerationOf } from '../run/known-failures.ts';
import { stopRun } from '../run/lifecycle.ts';
import type { ListedRun } from '../run/list.ts';
import { measureChanges, writeReport } from '../run/report/conclude.ts';
import { brief, describeCheck, describeFinding, firstFew, plural, runFlag } from '../run/report/wording.ts';
import type { Run } from '../run/schema.ts';
import { transition } from '../run/transition.ts';
import { standingWaiver } from '../run/waiver.ts';
import { UsageError } from '../system/errors.ts';
import { runAuditedCheck } from './audited-check.ts';
import { withArrivals } from './stop/arrivals.ts';
import { judgePass } from './stop/check-stop.ts';
import { passedState } from './stop/decide.ts';

type Print = (text: string) => void;

const SHOWN_CHARS = 1_000_000;
const FINDINGS_NAMED = 8;

/** The findings that doubt the work itself: the reviewer's, and hints. No check brings them up again. */
function doubtsAbout({ findings, hints }: Run): Run['findings'] {
  return findings.filter(({ kind }) => kind === SENT_BACK || hints.some((hint) => hint.kind === kind));
}

function showEdits(project: Project, run: Run, print: Print): void {
  const snapshot = loadSnapshot(project, run.snapshot);
  // A reviewer may name any path, so what it names is not opened.
  const accused = doubtsAbout(run).length > 0 ? run.changed : run.findings.map(({ file }) => file);
  const files = [...new Set([...accused, ...run.testEdits].filter(Boolean))];
  const diff = snapshot ? diffForPerson(snapshot, files, SHOWN_CHARS) : '';
  print(sanitize([diff, ...run.findings.map(describeFinding)].join('\n')));
}

/** The files that later runs changed. An approval covers none of their edits, so it cannot cover a shared file. */
function filesOfLaterRuns({ project, run, archived }: ListedRun): Set<string> {
  if (archived && run.origin === 'always') {
    throw new UsageError(`Run ${run.id} was an earlier turn, and its files are no longer kept. Review it with git.`);
  }
  const later = changedByLaterRuns(project, run);
  const shared = run.changed.find((file) => later.has(file));
  if (shared === undefined) return new Set(later.keys());
  throw new UsageError(
    `Run ${later.get(shared)?.id} has changed ${shared} since, so run ${run.id} cannot be approved by itself. See "realcheck status".`,
  );
}

/** Runs the check again. Gives what the run has become, or why it cannot be approved. */
async function recheck(project: Project, ended: Run, notItsOwn: Set<string>): Promise<Run | string> {
  const { check: spec, outputs } = ended;
  if (!spec) return 'the run has no check';
  const before = readTree(ended.cwd);
  const run = await withArrivals(project, ended, spec, before);
  const result = await runAuditedCheck({
    project,
    run,
    check: spec,
    trigger: 'verify',
    tests: tolerationOf(project, run),
  });
  if (result.refused !== undefined) return `the guard refuses the check: ${result.refused}`;
  const { check } = result;
  if (!isAccepted(check)) return `the check ${describeCheck(check)}.\n${check.digest}`;
  const tree = readTree(run.cwd, before);
  if (hasMoved(before, tree, outputs)) return 'files changed while the check ran. Approve again once they are still.';
  const ignored = [...outputs, ...notItsOwn];
  const judged = await judgePass(project, { ...run, allowTestChanges: standingWaiver(run) }, spec, check, {
    tree,
    outputs: ignored,
  });
  const findings = [...doubtsAbout(run), ...judged.findings.filter(({ file }) => !notItsOwn.has(file))];
  const testEdits = judged.testEdits.filter((file) => !notItsOwn.has(file));
  // A person's correction of the run's files is part of what they approve. Other files changed since are not the run's.
  const measured = measureChanges(project, { ...run, outputs: ignored }, tree);
  const { changed = run.changed, diffstat = run.diffstat } = measured;
  const earlier = new Set(run.changed);
  const added = changed.filter((file) => !earlier.has(file));
  const changedByOthers = [...(run.changedByOthers ?? []), ...added];
  const { proven = null, turnedGreen = [] } = judged.shown ?? {};
  return {
    ...run,
    lastCheck: check,
    proven,
    turnedGreen,
    findings,
    testEdits,
    notes: judged.notes,
    changed,
    diffstat,
    changedByOthers,
  };
}

/** An approval commits nothing, even for a run that was armed with `--ship`. */
function afterApproval(run: Run): string {
  return `Next: nothing is committed yet. Ask the agent to ship it, or run \`realcheck ship ${runFlag(run)} -m MESSAGE\`.`;
}

async function waive(project: Project, run: Run, print: Print, namesFindings: boolean): Promise<boolean> {
  const waiver = `A person approved the ${doubtsAbout(run).length > 0 ? 'change' : 'test edits'}, waiving ${plural(run.findings.length, 'finding')}.`;
  const why = `the check ${run.lastCheck && describeCheck(run.lastCheck)}`;
  const state = run.lastCheck ? passedState(run.lastCheck) : 'verified';
  const approved = await transition(project, run, (current) =>
    current.state === 'needs-review'
      ? stopRun({ ...run, notes: [...run.notes, waiver] }, state, why, run.stoppedAt ?? Date.now())
      : current,
  );
  if (!approved) throw new UsageError(`Run ${run.id} is no longer stored. "realcheck status" lists the runs.`);
  const argsPreview = preview(run.findings.map(describeFinding).join('\n'));
  const call = { sessionId: run.session, tool: 'approve', argsPreview };
  record(project, ...decisionEvents({ ...call, decision: 'approval', by: 'person' }));
  const verdict = `${state === 'verified' ? 'Verified' : 'Approved'}: ${why}. ${waiver}`;
  const waived = namesFindings ? firstFew(run.findings.map(describeFinding), FINDINGS_NAMED) : [];
  print(sanitize([verdict, ...waived.map((line) => `- ${brief(line, 200)}`), afterApproval(approved)].join('\n')));
  return true;
}

/** A person accepts the edits of a run that needs review. It still takes a real pass on the current files. */
export async function approveRun(listed: ListedRun, print: Print, { showsEdits = true } = {}): Promise<boolean> {
  const { project, run } = listed;
  if (run.state !== 'needs-review') {
    throw new UsageError(
      `Run ${run.id} is ${run.state}, and only one that needs review can be approved. See "realcheck status".`,
    );
  }
  if (!fs.existsSync(run.cwd))
    throw new UsageError(`Run ${run.id} was checked in ${run.cwd}, which is gone. Review its work with git.`);
  const notItsOwn = filesOfLaterRuns(listed);
  if (showsEdits) showEdits(project, run, print);
  const now = await recheck(project, run, notItsOwn);
  if (typeof now === 'string') {
    print(sanitize(`Not approved: ${now}`));
    return false;
  }
  const identify = (finding: Run['findings'][number]): string => describeFinding({ ...finding, line: 0 });
  const shown = new Set(run.findings.map(identify));
  const unseen = now.findings.filter((finding) => !shown.has(identify(finding)));
  if (unseen.length === 0) return waive(project, now, print, !showsEdits);
  const updated = await transition(project, run, (current) => (current.state === 'needs-review' ? now : current));
  if (updated) writeReport(project, updated);
  const advice = 'Not approved: these findings are new since the run ended. To accept them too, approve again.';
  print(sanitize([advice, ...unseen.map(describeFinding)].join('\n')));
  return false;
}
