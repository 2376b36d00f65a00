import { shortId } from '../git/repository.ts';
import { nameFiles } from '../run/report/wording.ts';
import type { Assessment } from './score/assess.ts';
import { isAutomatic } from './score/score.ts';
import type { Shipment } from './shipment.ts';

/** The score is given as the reason for a decision only where it is one. */
function describeDecision({ confidence, decision, holds }: Assessment): string {
  if (decision === 'abort' && holds.length === 0) return 'A stage failed: abort';
  const isHeld = decision === 'approval-required' && confidence >= 85;
  return `Confidence ${confidence}${isHeld ? ', but held for a person' : ''}: ${decision}`;
}

export function describeScore(assessment: Assessment): string[] {
  const { factors } = assessment;
  const lines = factors.map(({ points, reason }) => `  ${points > 0 ? '+' : ''}${points}   ${reason}`);
  return [describeDecision(assessment), ...lines];
}

function verdictOf(shipment: Shipment): string {
  const { id, commit, confidence, holds, state, decision, errors } = shipment;
  const why = `${holds.join('; ')}; confidence ${confidence}`;
  if (state === 'rejected') return `Rejected ${id}. The change is still in your files, uncommitted.`;
  if (state === 'waiting') {
    return `Not committed (${why}). A person decides: \`realcheck approve ${id}\` or \`realcheck reject ${id}\`, sent as their whole prompt or run in a terminal.`;
  }
  if (state === 'scored' && errors.length === 0) {
    return isAutomatic(decision) ? 'Dry run: it would be committed.' : `Dry run: it would wait for a person (${why}).`;
  }
  if (!commit) return 'Not committed.';
  if (state === 'committed') {
    const flag = decision === 'auto-commit-logged' ? ', flagged for a later look' : '';
    const files = nameFiles([...Object.keys(shipment.files), ...shipment.addedByHooks]);
    const unchecked = shipment.unchecked ? ` It was NOT checked in a clean checkout: ${shipment.unchecked}.` : '';
    return `Committed ${shortId(commit)} (confidence ${confidence}${flag}): ${files}.${unchecked} Nothing was pushed.`;
  }
  if (!shipment.reverted) return `Commit ${shortId(commit)} did not pass its checks, and was not reverted.`;
  return `Commit ${shortId(commit)} failed in a clean checkout and was reverted. If it needs a file that was left out, name that too.`;
}

function whereTheWorkIs({ id, state, restorable }: Shipment): string {
  if (state === 'committed')
    return restorable
      ? ` \`realcheck restore ${id}\` brings back work that was only staged, or that a git hook changed.`
      : '';
  if (state !== 'failed') return '';
  return restorable
    ? ` The work is saved: \`realcheck restore ${id}\` brings it back.`
    : ' The work is still in your files.';
}

export function describeLeftOut(files: string[] = []): string {
  return files.length > 0 ? ` Left out, as changed outside the agent's tool calls: ${nameFiles(files)}.` : '';
}

/** One line: how it ended, and what to do next. */
export function describeSummary(shipment: Shipment): string {
  return verdictOf(shipment) + describeLeftOut(shipment.leftOut) + whereTheWorkIs(shipment);
}

/** The first error without the output that follows it. */
export function describeCause({ errors }: Shipment): string {
  return errors[0]?.split('\n', 1)[0]?.replace(/[:.]?$/, '.') ?? '';
}

export function describeShipment(shipment: Shipment): string {
  return [...shipment.errors, describeSummary(shipment)].join('\n');
}
