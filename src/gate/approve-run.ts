import { loadSnapshot } from '../git/snapshot.ts';
import { hasMoved, readTree } from '../git/tree.ts';
import { diffSinceSnapshot } from '../integrity/test-diff.ts';
import { preview, sanitize } from '../output/sanitize.ts';
import { writeReport } from '../run/conclude.ts';
import { stopRun } from '../run/lifecycle.ts';
import type { Run } from '../run/schema.ts';
import { requireRun } from '../run/select.ts';
import { eventOwner, transition } from '../run/transition.ts';
import { describeCheck, describeFinding, plural } from '../run/wording.ts';
import { UsageError } from '../store/errors.ts';
import { decisionEvents, record } from '../store/events.ts';
import type { Project } from '../store/project.ts';
import { judgePass } from './check-stop.ts';
import { realcheckGate } from './realcheck-gate.ts';

type Print = (text: string) => void;

function showEdits(project: Project, run: Run, print: Print): void {
  const snapshot = run.snapshot ? loadSnapshot(project, run.snapshot) : null;
  const files = new Set([...run.findings.map(({ file }) => file), ...run.testEdits].filter(Boolean));
  const diffs = snapshot ? [...files].map((file) => diffSinceSnapshot(snapshot, file)) : [];
  print(sanitize([...diffs, ...run.findings.map(describeFinding)].join('\n')));
}

/** Runs the check again. Gives what the run has become, or why it cannot be approved. */
async function recheck(
  project: Project,
  run: Run,
): Promise<Pick<Run, 'lastCheck' | 'findings' | 'testEdits' | 'notes'> | string> {
  const { check: spec, guardAllow, retries, outputs } = run;
  if (!spec) return 'the run has no check';
  const before = readTree(run.cwd);
  const owner = eventOwner(run);
  const result = await realcheckGate({ project, check: spec, guardAllow, retries, trigger: 'verify', owner });
  if (result.refused !== undefined) return `the guard refuses the check: ${result.refused}`;
  const { check } = result;
  if (!check.passed) return `the check ${describeCheck(check)}.\n${check.digest}`;
  const tree = readTree(run.cwd, before);
  if (hasMoved(before, tree, outputs)) return 'files changed while the check ran. Approve again once they are still.';
  const { findings, testEdits, notes } = await judgePass(project, run, spec, check, { tree, outputs });
  return { lastCheck: check, findings, testEdits, notes };
}

async function waive(project: Project, run: Run, print: Print): Promise<boolean> {
  const waiver = `A person approved the test edits, waiving ${plural(run.findings.length, 'finding')}.`;
  const why = `the check ${run.lastCheck && describeCheck(run.lastCheck)}`;
  const approved = await transition(project, run, (current) =>
    current.state === 'needs-review'
      ? stopRun({ ...run, notes: [...run.notes, waiver] }, 'verified', why, Date.now())
      : current,
  );
  if (!approved) throw new UsageError(`Session ${run.key} has a newer run. "realcheck status" shows it.`);
  const argsPreview = preview(run.findings.map(describeFinding).join('\n'));
  const decision = {
    sessionId: run.session,
    tool: 'approve',
    decision: 'approval',
    by: 'person',
    argsPreview,
  } as const;
  record(project, ...decisionEvents(decision));
  print(`Verified: ${why}. ${waiver}`);
  return true;
}

/** A person accepts the test edits of a run that needs review. It still takes a real pass on the current files. */
export async function approveRun(here: Project, session: string, print: Print): Promise<boolean> {
  const { project, run } = requireRun(here, session, {});
  if (run.state !== 'needs-review') {
    throw new UsageError(
      `Run ${run.key} is ${run.state}, and only one that needs review can be approved. See "realcheck status".`,
    );
  }
  showEdits(project, run, print);
  const now = await recheck(project, run);
  if (typeof now === 'string') {
    print(sanitize(`Not approved: ${now}`));
    return false;
  }
  const identify = (finding: Run['findings'][number]): string => describeFinding({ ...finding, line: 0 });
  const shown = new Set(run.findings.map(identify));
  const unseen = now.findings.filter((finding) => !shown.has(identify(finding)));
  if (unseen.length === 0) return waive(project, { ...run, ...now }, print);
  const updated = await transition(project, run, (current) => ({ ...current, ...now }));
  if (updated) writeReport(project, updated);
  const advice = 'Not approved: these findings are new since the run ended. To accept them too, approve again.';
  print(sanitize([advice, ...unseen.map(describeFinding)].join('\n')));
  return false;
}
