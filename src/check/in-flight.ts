import * as z from 'zod/mini';
import { siblingProjects } from '../git/worktrees.ts';
import { number, text } from '../project/formats/fields.ts';
import { parseJson } from '../project/formats/stored.ts';
import { type Project, statePath } from '../project/paths.ts';
import { formatDuration } from '../system/duration.ts';
import { removeFile } from '../system/files.ts';
import { entriesOf, orAbsent, smallText } from '../system/lenient-files.ts';
import { isOwnerAlive } from '../system/process/owner.ts';

const ticketSchema = z.object({
  id: text,
  /** Redacted. */
  command: text,
  root: text,
  /** Its place in the queue. */
  askedAt: number,
  state: z.enum(['waiting', 'running']),
  since: number,
  pid: number,
  signature: text,
  pidSpace: text,
});

/** A check that runs or waits. Each is a file in its own worktree, the only one that a sandboxed agent can write. */
export type Ticket = z.output<typeof ticketSchema>;

export function ticketPath(project: Project, ...id: string[]): string {
  return statePath(project, 'checks', ...id);
}

function liveTicket(file: string): Ticket[] {
  const ticket = file.endsWith('.tmp') ? undefined : ticketSchema.safeParse(parseJson(smallText(file) ?? '')).data;
  if (!ticket) return [];
  if (isOwnerAlive(ticket, file)) return [ticket];
  orAbsent(() => removeFile(file));
  return [];
}

/** The checks of all of a repository's worktrees, in the order of their turns. */
export function checksInFlight(project: Project): Ticket[] {
  return [project, ...siblingProjects(project)]
    .flatMap((home) => entriesOf(ticketPath(home)).flatMap((id) => liveTicket(ticketPath(home, id))))
    .sort((a, b) => a.askedAt - b.askedAt || (a.id < b.id ? -1 : 1));
}

/** As in "`npm test`, running for 12s in /home/me/app". */
export function describeTicket({ command, state, since, root }: Ticket): string {
  return `\`${command}\`, ${state} for ${formatDuration(Math.max(0, Date.now() - since))} in ${root}`;
}
