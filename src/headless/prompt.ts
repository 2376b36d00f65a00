import { describeTerms } from '../gate/briefing.ts';
import type { Project } from '../project/paths.ts';
import type { Run } from '../run/schema.ts';
import { runPath } from '../run/store.ts';
import { redact } from '../secrets/redact.ts';

/** Many restarts must not fill the context with copies of a long goal. */
const REPEATED_CHARS = 3000;

// Every prompt opens with our own words, so that a client never reads a goal as one of its slash commands.
const OPENING = 'Work on this goal unattended: nobody is there to answer questions. A realcheck run is already armed.';
const RESUMING = 'You have worked on it before, and the files hold that work. Continue from there.';

/** A resumed session is told the goal again, because a client may drop the turn that was cut short. */
export function promptFor(
  project: Project,
  run: Run,
  { hasSession, answered, reason }: { hasSession: boolean; answered: boolean; reason: string | null },
): string {
  const work = redact([run.goal, ...describeTerms(project, run)].join('\n\n'));
  const goal = hasSession && work.length > REPEATED_CHARS ? `Read it in ${runPath(project, run.key, 'md')}.` : work;
  return [OPENING, goal, reason ?? (answered && RESUMING)].filter(Boolean).join('\n\n');
}
