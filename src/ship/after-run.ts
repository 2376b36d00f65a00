import { writeReport } from '../run/conclude.ts';
import type { Run } from '../run/schema.ts';
import { updateRun } from '../run/store.ts';
import { brief } from '../run/wording.ts';
import { redact } from '../secrets/redact.ts';
import { describeError } from '../store/errors.ts';
import type { Project } from '../store/project.ts';
import { openWorkspace } from './repo/workspace.ts';
import { ship } from './ship.ts';
import { describeSummary } from './wording.ts';

const SUBJECT_CHARS = 72;
const CAUSE_CHARS = 300;

function messageFor({ goal }: Run): string {
  const text = redact(goal).trim();
  const subject = brief(text.split('\n', 1)[0] ?? '', SUBJECT_CHARS);
  return subject === text ? subject : `${subject}\n\n${text}`;
}

async function tryToShip(project: Project, run: Run): Promise<{ shipped: boolean; line: string }> {
  try {
    const shipment = await ship(
      openWorkspace(project, process.env, () => {}),
      { message: messageFor(run), paths: [], runName: {}, tests: [], rollback: false, dryRun: false, verifiedRun: run },
    );
    const [cause] = shipment.errors;
    const line = `Ship: ${describeSummary(shipment)}${cause ? ` Cause: ${brief(cause, CAUSE_CHARS)}` : ''}`;
    return { shipped: shipment.state === 'committed', line };
  } catch (error) {
    // The run is verified whatever becomes of its commit.
    return { shipped: false, line: `Ship did not finish: ${brief(redact(describeError(error)), CAUSE_CHARS)}` };
  }
}

/** Ships a run that has just been verified, and notes the result in its report. Returns one line for the receipt. */
export async function shipAfterRun(project: Project, run: Run): Promise<string> {
  const { shipped, line } = await tryToShip(project, run);
  const noted = updateRun(project, run, (current) => ({ ...current, shipped, notes: [...current.notes, line] }));
  if (noted) writeReport(project, noted);
  return line;
}
