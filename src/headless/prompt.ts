import { promiseTag } from '../gate/stop/promise.ts';
import type { Project } from '../project/paths.ts';
import type { Run } from '../run/schema.ts';
import { runPath } from '../run/store.ts';
import { redact } from '../secrets/redact.ts';

/** A night of retries must not fill the context with copies of a long goal. */
const REPEATED_CHARS = 3000;

// Every prompt opens with our own words, so that a client never reads a goal as one of its slash commands.
const OPENING = 'Work on this goal unattended: nobody is there to answer questions. A realcheck run is already armed.';
const RESUMING = 'You have worked on it before, and the files hold that work. Continue from there.';

function describeWork(run: Run): string {
  const paragraphs = [
    run.goal,
    run.tasks.length > 0 && `Tasks:\n${run.tasks.map((task) => `- ${task}`).join('\n')}`,
    run.check && `The work is done when this exits 0, with no test weakened:\n${run.check.command}`,
    run.promise && `When the goal is met, put ${promiseTag(run.promise)} on a line of its own in your final message.`,
  ];
  return redact(paragraphs.filter(Boolean).join('\n\n'));
}

/** A resumed session is told the goal again, because a client may drop the turn that was cut short. */
export function promptFor(
  project: Project,
  run: Run,
  { hasSession, answered, reason }: { hasSession: boolean; answered: boolean; reason: string | null },
): string {
  const work = describeWork(run);
  const goal = hasSession && work.length > REPEATED_CHARS ? `Read it in ${runPath(project, run.key, 'md')}.` : work;
  return [OPENING, goal, reason ?? (answered && RESUMING)].filter(Boolean).join('\n\n');
}
