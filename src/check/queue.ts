import { AsyncLocalStorage } from 'node:async_hooks';
import { randomUUID } from 'node:crypto';
import fs from 'node:fs';
import { preview } from '../output/sanitize.ts';
import { type Env, findProject, findUp, type Project, projectAt, STATE_DIR } from '../project/paths.ts';
import { SECOND } from '../system/duration.ts';
import { removeFile, writeAtomic } from '../system/files.ts';
import { orAbsent } from '../system/lenient-files.ts';
import { HEARTBEAT_MS, pidSpace, processSignature } from '../system/process/owner.ts';
import { readProcess } from '../system/process/table.ts';
import { OutOfTime, timeLeftMs } from './deadline.ts';
import { checksInFlight, describeTicket, type Ticket, ticketPath } from './in-flight.ts';
import { tellProgress } from './progress.ts';
import type { CheckSpec } from './spec.ts';

// One suite at a time in a repository, first come first served. A check marks its ticket as running and then looks at
// the others again, so of two that start together at least one sees the other, and steps back.

const POLL_MS = 100;
const TELL_EVERY_POLLS = (15 * SECOND) / POLL_MS;

const ownTurn = new AsyncLocalStorage<string>();

/** For the command that has the turn. If it calls realcheck, that must not wait for it. */
export function turnMark(): Env {
  const id = ownTurn.getStore();
  return id ? { REALCHECK_TURN: id } : {};
}

/** A task runner may drop the mark, so the parents are asked too. */
function startedThisProcess({ id, pid, pidSpace: space }: Ticket): boolean {
  if (process.env.REALCHECK_TURN === id) return true;
  if (space !== pidSpace()) return false;
  for (let parent = process.ppid; parent > 0; parent = readProcess(parent).parent) if (parent === pid) return true;
  return false;
}

function newTicket({ root }: Project, command: string): Ticket {
  const { pid } = process;
  const owner = { pid, signature: processSignature(pid), pidSpace: pidSpace() };
  const now = Date.now();
  return {
    id: randomUUID(),
    command: preview(command).replace(/\s+/g, ' '),
    root,
    askedAt: now,
    state: 'waiting',
    since: now,
    ...owner,
  };
}

/** A check that cannot write its ticket still waits for the others. */
function post(project: Project, ticket: Ticket): void {
  if (fs.existsSync(project.dir)) orAbsent(() => writeAtomic(ticketPath(project, ticket.id), JSON.stringify(ticket)));
}

/** Takes the turn, or gives the check to wait for. */
function tryTurn(project: Project, own: Ticket, isParallel: boolean): Ticket | undefined {
  const others = (): Ticket[] => (isParallel ? [] : checksInFlight(project).filter(({ id }) => id !== own.id));
  const isRunning = ({ state }: Ticket): boolean => state === 'running';
  const queue = others();
  const isNested = queue.some((ticket) => isRunning(ticket) && startedThisProcess(ticket));
  const isEarlier = ({ askedAt, id }: Ticket): boolean => (askedAt - own.askedAt || (id < own.id ? -1 : 1)) < 0;
  const ahead = isNested ? undefined : (queue.find(isRunning) ?? queue.find(isEarlier));
  if (!ahead) post(project, { ...own, state: 'running', since: Date.now() });
  const blocker = ahead ?? (isNested ? undefined : others().find(isRunning));
  if (blocker) post(project, own);
  return blocker;
}

/** Whether it had to wait. An abort ends the wait too, and the caller then starts nothing. */
async function awaitTurn(project: Project, own: Ticket, isParallel: boolean, signal?: AbortSignal): Promise<boolean> {
  for (let polls = 0; ; polls++) {
    const blocker = tryTurn(project, own, isParallel);
    if (!blocker || signal?.aborted) return polls > 0;
    if (timeLeftMs() === 0) throw new OutOfTime();
    if (polls % TELL_EVERY_POLLS === 0) tellProgress(`Waiting for another check: ${describeTicket(blocker)}.`);
    await new Promise((resolve) => setTimeout(resolve, POLL_MS));
  }
}

/** Does `work` once no other suite of the repository runs. The spec names the live tree. All within it shares the turn. */
export async function inTurn<T>(
  { command, cwd, parallel }: CheckSpec,
  signal: AbortSignal | undefined,
  work: (hasWaited: boolean) => Promise<T>,
): Promise<T> {
  if (ownTurn.getStore()) return work(false);
  const installed = findUp(cwd, STATE_DIR);
  const project = installed ? projectAt(installed) : findProject(cwd);
  const own = newTicket(project, command);
  const file = ticketPath(project, own.id);
  const beat = setInterval(() => orAbsent(() => fs.utimesSync(file, new Date(), new Date())), HEARTBEAT_MS);
  try {
    const hasWaited = await awaitTurn(project, own, parallel, signal);
    return await ownTurn.run(own.id, () => work(hasWaited));
  } finally {
    clearInterval(beat);
    orAbsent(() => removeFile(file));
  }
}
