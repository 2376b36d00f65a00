import { hash } from 'node:crypto';
import { recall, remember } from '../check/reuse/remember.ts';
import type { Tree } from '../git/tree.ts';
import { packReport } from '../runners/results/packed-report.ts';
import { redact } from '../secrets/redact.ts';
import { type IntegrityResult, inspectIntegrity } from './inspect-integrity.ts';
import type { GreenCheck } from './inspection.ts';

interface Inspected {
  /** A hash of all that the inspection was told beside the change. */
  context: string;
  result: IntegrityResult;
}

const hashOf = (value: unknown): string => hash('sha256', JSON.stringify(value));

function contentOf({ head, files }: Tree): unknown {
  return [head, Object.entries(files).map(([file, { id }]) => [file, id])];
}

/** Findings and notes quote tests and their output. */
function redacted(result: IntegrityResult): IntegrityResult {
  return JSON.parse(JSON.stringify(result, (_, value) => (typeof value === 'string' ? redact(value) : value)));
}

/**
 * `inspectIntegrity`, but with no second replay or proof of the same change. With `anyContext`, the inspection of a run
 * will do, which knew a baseline as well.
 */
export async function inspectOnce(green: GreenCheck, { anyContext = false } = {}): Promise<IntegrityResult> {
  const {
    project,
    check,
    outputs,
    snapshot,
    tree,
    changed,
    allowTestChanges,
    signal,
    checkStartedAt: _,
    report,
    baselineReport,
    ...rest
  } = green;
  const about = [contentOf(snapshot.tree), contentOf(tree), changed.toSorted(), allowTestChanges];
  const question = { project, check, outputs, about };
  const reports = [report, baselineReport].map((each) => each && hashOf(packReport(each)));
  const context = hashOf([rest, reports, outputs]);
  const known = recall<Inspected>(question, (answer) => anyContext || answer.context === context);
  if (known) return known.result;
  const keep = (result: IntegrityResult): Inspected | null =>
    result.ranAgain && !signal?.aborted ? { context, result: redacted(result) } : null;
  return remember(question, () => inspectIntegrity(green), keep);
}
