import { OutOfTime, STOP_TIME_MS, withDeadline } from '../src/check/deadline.ts';
import { approveRun } from '../src/gate/approve-run.ts';
import { sessionBriefing } from '../src/gate/briefing.ts';
import { type Heir, takeUpRun } from '../src/gate/follow/take-up.ts';
import type { TypedCommand } from '../src/gate/person/read-prompt.ts';
import { originOf } from '../src/gate/person/sender.ts';
import type { HookEvent } from '../src/hosts/event.ts';
import { HOSTS, type HostName } from '../src/hosts/index.ts';
import { fenceAsData } from '../src/output/fence.ts';
import { sanitize } from '../src/output/sanitize.ts';
import type { Env, Project } from '../src/project/paths.ts';
import { CONTROLS, controlRun } from '../src/run/control.ts';
import { isGated } from '../src/run/schema.ts';
import { requireRun } from '../src/run/select.ts';
import { locateRun } from '../src/run/store.ts';
import { approveShipment, describeDecided, rejectShipment } from '../src/ship/approval.ts';
import { findUndecided } from '../src/ship/undecided.ts';
import { openWorkspace } from '../src/ship/workspace.ts';
import { MINUTE } from '../src/system/duration.ts';
import { describeError, UsageError } from '../src/system/errors.ts';

// The commands that a person sends as a prompt. The prompt's hook carries them out, so the agent never has to.

const SHOWN_CHARS = 4000;

const AFTER_CONTROL = {
  pause:
    'is paused, so nothing is checked or guarded. Send "realcheck resume" to go on, or "realcheck cancel" to end it.',
  cancel: 'is cancelled, and not verified. Your files are as the agent left them.',
  resume: 'is active again.',
};
const AFTER_TURN_PAUSE =
  'the last turn is let go, and not verified. The next one is gated as usual, unless you set gate.always to false.';

async function decide(project: Project, session: string, { verb, id }: TypedCommand): Promise<string> {
  const found = findUndecided(project, { id, session });
  if ('shipment' in found) {
    const act = verb === 'approve' ? approveShipment : rejectShipment;
    return describeDecided(
      await act(
        openWorkspace(found.project, () => {}),
        found.shipment.id,
        'person',
      ),
    );
  }
  if (verb === 'reject') {
    throw new UsageError(`Only a ship is rejected. Run ${found.run.id} stays unverified unless you approve it.`);
  }
  const lines: string[] = [];
  await approveRun(found, (text) => lines.push(text), { showsEdits: false });
  return lines.join('\n');
}

async function carryOut(project: Project, sender: Heir, command: TypedCommand): Promise<string> {
  const { session } = sender;
  const { verb, id } = command;
  if (verb === 'approve' || verb === 'reject') return decide(project, session, command);
  if (verb === 'resume') await takeUpRun(project, sender, id);
  const run = await controlRun(requireRun(project, { run: id, session }, {}), CONTROLS[verb]);
  // Every prompt ends the always-on turn before it, so there is nothing left to resume.
  if (verb === 'pause' && run.origin === 'always' && run.session === session) return AFTER_TURN_PAUSE;
  const isElsewhere = verb === 'resume' && run.session !== session;
  return `run ${run.id} ${AFTER_CONTROL[verb]}${isElsewhere ? ' It gates its own session, and not this one.' : ''}`;
}

/** The host would kill a hook that outlasted its time, without a word. */
function inTime(host: HostName, work: () => Promise<string>): Promise<string> {
  return withDeadline((HOSTS[host].promptTimeoutMs ?? STOP_TIME_MS) - MINUTE / 2, work).catch((error: unknown) =>
    error instanceof OutOfTime
      ? 'The check takes longer than a prompt may wait. Give the same command in a terminal.'
      : describeError(error),
  );
}

/** Gives what the user is to see, and what the model is to know. */
export async function obeyPrompt(
  { project, host, event, env }: { project: Project; host: HostName; event: HookEvent; env: Env },
  command: TypedCommand,
): Promise<{ notice: string; text: string }> {
  if ((await originOf(host, event, env)) === 'agent') {
    const refusal = `realcheck: "${command.verb}" was ignored, since an agent or a program sent that prompt. A person can give the command in a terminal.`;
    return { notice: refusal, text: refusal };
  }
  const sender = { session: event.session, host, clientPid: HOSTS[host].clientPid?.(env) ?? null };
  const outcome = sanitize(await inTime(host, () => carryOut(project, sender, command))).slice(0, SHOWN_CHARS);
  const placed = locateRun(project, event.session);
  const next =
    placed && isGated(placed.run) && placed.run.origin !== 'always'
      ? `Go on with the run.\n${sessionBriefing(placed.project, placed.run)}`
      : 'Acknowledge it in one line, do nothing else, and wait for the user.';
  const handled =
    'This prompt was for realcheck, which has handled it, so do not run it. The user has seen the outcome:';
  return { notice: `realcheck: ${outcome}`, text: `${handled}\n${fenceAsData(outcome)}\n${next}` };
}
