import fs from 'node:fs';
import { decisionEvents, type NewEvent, record } from '../../project/events/record.ts';
import { parseJson } from '../../project/formats/stored.ts';
import { type Project, statePath } from '../../project/paths.ts';
import type { AuditedCall } from '../../run/audited-call.ts';
import { HOUR } from '../../system/duration.ts';
import { listDir, readText, removeFile, writeAtomic } from '../../system/files.ts';
import { shortHash } from '../cluster/hash.ts';

const ASK_VERSION = 1;

// A host says that it asks for permission, but not what the answer was. A result for the call means yes; a turn
// that is over without one means no. Each open question is a file in both marker folders, so that the launcher starts
// the hooks that can tell.

/** After this long a question of another session is forgotten, with no verdict. */
const OPEN_MS = HOUR;
const FOLDERS = ['watch', 'news'];

const nameOf = ({ sessionId, tool, argsPreview }: AuditedCall): string =>
  `ask-${shortHash(`${tool}\n${argsPreview}`)}-${sessionId}`;

function close(project: Project, name: string): void {
  for (const folder of FOLDERS) removeFile(statePath(project, folder, name));
}

export function openAsk(project: Project, call: AuditedCall): void {
  const text = JSON.stringify({ version: ASK_VERSION, ...call });
  for (const folder of FOLDERS) writeAtomic(statePath(project, folder, nameOf(call)), text);
}

/** Closes the question about this call. False when there was none. */
export function closeAsk(project: Project, call: AuditedCall): boolean {
  const wasOpen = fs.existsSync(statePath(project, 'watch', nameOf(call)));
  if (wasOpen) close(project, nameOf(call));
  return wasOpen;
}

/** Records a session's open questions as refused, once its turn is over. With no session it only forgets old ones. */
export function settleAsks(project: Project, session: string | null): void {
  const refusals: NewEvent[] = [];
  const names = new Set(FOLDERS.flatMap((folder) => listDir(statePath(project, folder))));
  for (const name of [...names].filter((each) => each.startsWith('ask-'))) {
    const file = statePath(project, 'watch', name);
    const call = parseJson(readText(file) ?? '') as AuditedCall | null | undefined;
    if (session && call?.sessionId === session) {
      const { tool, argsPreview } = call;
      const reason = 'permission was asked for and not given';
      refusals.push(
        ...decisionEvents({ sessionId: session, tool, argsPreview, decision: 'rejection', by: 'host', reason }),
      );
    } else if (Math.abs(Date.now() - (fs.statSync(file, { throwIfNoEntry: false })?.mtimeMs ?? 0)) < OPEN_MS) continue;
    close(project, name);
  }
  if (refusals.length > 0) record(project, ...refusals);
}
