import fs from 'node:fs';
import path from 'node:path';
import { isSecretName } from '../../secrets/names.ts';
import { redact } from '../../secrets/redact.ts';
import { MASK, mask } from '../../secrets/span.ts';
import { findTokens } from '../../secrets/tokens.ts';
import { listDir, pruneDir } from '../../system/files.ts';
import { tryLock } from '../../system/lock.ts';
import { type Env, ensureStateDir, type Project, statePath } from '../paths.ts';

export const EVENT_VERSION = 1;
/** The most tests that one row names. */
export const TESTS_IN_A_ROW = 10;
const ROTATE_BYTES = 16 * 1024 * 1024;
const ROTATED_KEPT = 8;

export interface NewEvent {
  type: string;
  [field: string]: unknown;
}

/** The home of the bus, the signals and the journal. */
export function busHome(project: Project, env: Env = process.env): string {
  return env.REALCHECK_SELFIMPROVE_ROOT ? path.resolve(env.REALCHECK_SELFIMPROVE_ROOT) : statePath(project);
}

/** The bus's files, oldest first. The last may not exist yet. */
export function busFiles(home: string): string[] {
  const rotated = listDir(path.join(home, 'events')).filter((name) => name.endsWith('.jsonl'));
  return [...rotated.sort().map((name) => path.join(home, 'events', name)), path.join(home, 'events.jsonl')];
}

function redactValue(value: unknown, name = ''): unknown {
  if (typeof value === 'string') {
    return name !== 'key' && isSecretName(name) ? MASK : redact(value);
  }
  if (typeof value !== 'object' || value === null) return value;
  if (Array.isArray(value)) return value.map((item) => redactValue(item));
  const fields = Object.entries(value).map(([key, field]) => [mask(key, findTokens(key)), redactValue(field, key)]);
  return Object.fromEntries(fields);
}

/** A copy with every string in it redacted, and a field such as `password` masked whole. */
export function redactFields<Value>(value: Value): Value {
  return redactValue(value) as Value;
}

/** A rename loses nothing: a writer that still has the file open appends to it under its new name. */
function rotate(home: string, file: string): void {
  const release = tryLock(`${file}.lock`);
  if (!release) return;
  try {
    if (fs.statSync(file).size < ROTATE_BYTES) return;
    const folder = path.join(home, 'events');
    const last = Number.parseInt(listDir(folder).sort().at(-1) ?? '', 10) || 0;
    fs.mkdirSync(folder, { recursive: true });
    fs.renameSync(file, path.join(folder, `${String(last + 1).padStart(8, '0')}.jsonl`));
    pruneDir(folder, ROTATED_KEPT);
  } finally {
    release();
  }
}

/** One write to a file opened for appending, so that writers never interleave. Returns the size before it. */
export function appendLines(file: string, lines: string): number {
  fs.mkdirSync(path.dirname(file), { recursive: true });
  const descriptor = fs.openSync(file, 'a+', 0o600);
  try {
    const { size } = fs.fstatSync(descriptor);
    const last = Buffer.from('\n');
    if (size > 0) fs.readSync(descriptor, last, 0, 1, size - 1);
    // A row torn by a full disk must not swallow the next one.
    fs.writeSync(descriptor, last[0] === 0x0a ? lines : `\n${lines}`);
    return size;
  } finally {
    fs.closeSync(descriptor);
  }
}

/** Appends redacted rows to the bus. It never throws: a lost row must not change a verdict. */
export function record(project: Project, ...events: NewEvent[]): void {
  try {
    const stamp = { version: EVENT_VERSION, at: new Date().toISOString() };
    const lines = events.map((row) => `${JSON.stringify({ ...stamp, ...redactFields(row) })}\n`).join('');
    const home = busHome(project);
    if (home === project.dir) ensureStateDir(project);
    const file = path.join(home, 'events.jsonl');
    if (appendLines(file, lines) >= ROTATE_BYTES) rotate(home, file);
  } catch {
    // There is nowhere else to report this.
  }
}

export interface ApprovalRecord {
  sessionId: string | null;
  tool: string;
  decision: 'approval' | 'rejection' | 'abort';
  argsPreview: string;
  by: 'guard' | 'host' | 'person';
  reason?: string;
}

/** Two rows: `agent.approval` for the audit trail, and one named for the decision, which the learning loop reads. */
export function decisionEvents(decision: ApprovalRecord): NewEvent[] {
  return [
    { type: 'agent.approval', ...decision },
    { type: decision.decision, ...decision },
  ];
}
