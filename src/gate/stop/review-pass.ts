import { loadSnapshot } from '../../git/snapshot.ts';
import { changedPaths } from '../../git/tree.ts';
import { record } from '../../project/events/record.ts';
import type { Project } from '../../project/paths.ts';
import type { Author } from '../../review/ask/host.ts';
import { reviewChange } from '../../review/review-change.ts';
import { type Run, workRoot } from '../../run/schema.ts';
import { updateRun } from '../../run/store.ts';
import { eventOwner } from '../../run/transition.ts';
import type { Observation } from './check-stop.ts';
import { writesSince } from './check-writes.ts';
import type { Checked } from './checked.ts';
import type { Evidence } from './decide.ts';
import { cutShort, whileGated } from './while-gated.ts';

/** Adds the review to the evidence of a pass that nothing else speaks against. */
export async function reviewPass(
  project: Project,
  run: Run,
  passed: Checked,
  { tree, outputs }: Pick<Observation, 'tree' | 'outputs'>,
  author: Author | null,
): Promise<Evidence> {
  const snapshot = loadSnapshot(project, run.snapshot);
  if (!run.review || !snapshot || !tree) return passed;
  const { goal, tasks, review: settings, reviews: earlier } = run;
  const { turnedGreen = [], hints = [] } = passed.shown ?? {};
  const change = { snapshot, files: changedPaths(snapshot.tree, tree, outputs), project: workRoot(run) };
  return whileGated(project, run, async (signal): Promise<Evidence> => {
    const review = await reviewChange({
      ...change,
      goal,
      tasks,
      turnedGreen,
      hints,
      settings,
      author,
      earlier,
      signal,
    });
    const wasAsked = review.change !== '' && !earlier.includes(review);
    // Stored at once, so that it is counted, and not paid for again, whatever becomes of this stop.
    if (wasAsked) updateRun(project, run, (current) => ({ ...current, reviews: [...current.reviews, review] }));
    if (wasAsked && review.verdict === 'send-back')
      record(project, { type: 'gate.review', ...eventOwner(run), reasons: review.reasons.map(({ text }) => text) });
    if (signal.aborted) return { ...passed, check: cutShort(passed.check) };
    const files = wasAsked ? writesSince(tree, outputs).changed : [];
    return files.length > 0 ? { kind: 'unsettled', check: passed.check, files } : { ...passed, review };
  });
}
