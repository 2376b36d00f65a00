import type { Project } from '../../project/paths.ts';
import type { Review } from '../../review/schema.ts';
import { nameFiles } from '../../run/report/wording.ts';
import type { Run } from '../../run/schema.ts';
import { judgePass, type Observation } from './check-stop.ts';
import { writesSince } from './check-writes.ts';
import type { Checked } from './checked.ts';
import type { Evidence } from './decide.ts';
import { cutShort, whileGated } from './while-gated.ts';

const LAPSED = 'No reviewer read the test edits that the agent allowed itself, so they count as any others do.';

function missedTestEdits({ unread, unreadCount }: Review, testEdits: string[]): boolean {
  return unreadCount > unread.length || unread.some(({ file }) => testEdits.includes(file));
}

/** Judges a pass again without the waiver that the agent gave itself, unless a reviewer has read what it covers. */
export async function holdToOwnWaiver(
  project: Project,
  run: Run,
  passed: Checked,
  { tree, outputs }: Pick<Observation, 'tree' | 'outputs'>,
): Promise<Evidence> {
  const { review, testEdits, check } = passed;
  const spec = run.check;
  if (!spec || review?.verdict === 'send-back') return passed;
  if (review?.verdict === 'ok' && !missedTestEdits(review, testEdits)) {
    const used = `The agent allowed itself test changes, and the report shows its edits to ${nameFiles(testEdits)}.`;
    return testEdits.length > 0 ? { ...passed, notes: [...passed.notes, used] } : passed;
  }
  return whileGated(project, run, async (signal): Promise<Evidence> => {
    const judged = await judgePass(project, { ...run, allowTestChanges: [] }, spec, check, { tree, outputs }, signal);
    if (signal.aborted) return { ...passed, check: cutShort(check) };
    const files = judged.ranAgain ? writesSince(tree, outputs).changed : [];
    if (files.length > 0) return { kind: 'unsettled', check, files };
    if (judged.findings.length === 0) return { ...judged, review };
    const whyNot = review?.whyNot ?? 'test edits were left unread';
    return { ...judged, notes: [...judged.notes, LAPSED], review: review && { ...review, verdict: null, whyNot } };
  });
}
