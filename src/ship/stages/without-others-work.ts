import { buildDraft } from '../../git/build-commit.ts';
import { sanitize } from '../../output/sanitize.ts';
import { nameFiles } from '../../run/report/wording.ts';
import { staleFiles } from '../commit/commit.ts';
import { isAutomatic } from '../score/score.ts';
import { failed, type Shipment } from '../shipment.ts';
import type { Workspace } from '../workspace.ts';
import { checkCommit } from './clean-checkout.ts';
import { sourcesAmong } from './left-out.ts';

/**
 * The stages passed with other people's edits in the working tree. It was ship that left those out, so it makes sure
 * that the rest works without them before it commits, rather than revert afterwards.
 */
export async function checkWithoutOthersWork(workspace: Workspace, shipment: Shipment): Promise<Shipment> {
  const { leftOut, base, holds, decision } = shipment;
  if (leftOut.length === 0 || shipment.errors.length > 0) return shipment;
  // What was edited since has not been scanned for secrets, and the commit step refuses it.
  if (staleFiles(workspace, shipment, base).length > 0) return shipment;
  workspace.say(`Checking the change without ${nameFiles(leftOut)}`);
  const draft = await buildDraft(workspace, base, Object.keys(shipment.files));
  const { errors, unchecked } = await checkCommit(workspace, shipment, draft);
  if (errors.length > 0) {
    const named = `realcheck ship --run ${shipment.runId} -m MESSAGE PATH…`;
    const advice = `The change fails without the files left out. To commit them too, name all: \`${named}\`.`;
    return failed(shipment, advice, ...errors);
  }
  const sources = sourcesAmong(leftOut);
  if (!unchecked || sources.length === 0) return shipment;
  const hold = sanitize(`it is not known to work without ${nameFiles(sources)}: ${unchecked}`);
  return { ...shipment, holds: [...holds, hold], decision: isAutomatic(decision) ? 'approval-required' : decision };
}
