import { describeEnding } from '../check/result.ts';
import type { Launch } from '../client/launch.ts';
import { describeTerms } from '../gate/briefing.ts';
import { HOSTS } from '../hosts/index.ts';
import { sanitize } from '../output/sanitize.ts';
import type { Project } from '../project/paths.ts';
import { brief } from '../run/report/wording.ts';
import type { Run } from '../run/schema.ts';
import { runPath } from '../run/store.ts';
import { redact } from '../secrets/redact.ts';
import { shellQuote } from '../system/shell-quote.ts';
import type { ClientSetup } from './client/setup.ts';
import type { History } from './loop/history.ts';

/** Many restarts must not fill the context with copies of a long goal. */
const REPEATED_CHARS = 3000;

// Every prompt opens with our own words, so that a client never reads a goal as one of its slash commands.
const OPENING = 'Work on this goal unattended: nobody is there to answer questions. A realcheck run is already armed.';
const RESUMING = 'You have worked on it before, and the files hold that work. Continue from there.';

/** A resumed session is told the goal again, because a client may drop the turn that was cut short. */
export function promptFor(project: Project, run: Run, { hasSession, answered, reason }: History): string {
  const work = redact([run.goal, ...describeTerms(project, run)].join('\n\n'));
  const goal = hasSession && work.length > REPEATED_CHARS ? `Read it in ${runPath(project, run.key, 'md')}.` : work;
  return [OPENING, goal, reason ?? (answered && RESUMING)].filter(Boolean).join('\n\n');
}

/** The client as a user would type it, without the flags for its session and output. */
export function describeClient({ host, permissions, userArgs }: ClientSetup): string {
  return sanitize([host, ...permissions, ...userArgs].map(shellQuote).join(' '));
}

export function describeEarlyEnd({ host }: ClientSetup, { failure, ending }: Launch): string {
  const { title } = HOSTS[host];
  if (failure) return `${title} failed: ${brief(sanitize(failure.message), 300).replace(/\.$/, '')}`;
  const isClean = ending.kind === 'exit' && ending.code === 0;
  return `${title} ${isClean ? 'ended before the run did' : describeEnding(ending)}`;
}

/** The cause and the fix, for a client that cannot work as it is set up. */
export function describeUnusable(setup: ClientSetup, launch: Launch): string {
  const end = describeEarlyEnd(setup, launch);
  if (launch.failure?.kind === 'login')
    return `${end}\nIt is not logged in. ${setup.client.loginFix} Or choose another agent with --host.`;
  if (launch.failure) return `${end}\nName a model that you can use: -- --model NAME`;
  const advice = `Check that "${setup.host}" starts by itself, and any arguments after "--".`;
  return [`${end}, without starting a session.`, launch.stderr, advice].filter(Boolean).join('\n');
}
