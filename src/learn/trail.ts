import { clean } from '../output/clean.ts';
import { causeOf } from '../output/ranking/cause.ts';
import { type BusRow, readBus } from '../project/events/read.ts';
import { redactFields } from '../project/events/record.ts';
import { brief } from '../run/report/wording.ts';
import type { Run } from '../run/schema.ts';
import { formatDuration } from '../system/duration.ts';
import { hasFailed } from './cluster/detect.ts';

export const TRAIL_LIMIT = { default: 100, max: 100_000 };

const SHORT_ID = 8;

interface Trail {
  /** Oldest first. */
  events: BusRow[];
  /** How many rows matched, before the limit. */
  total: number;
  skipped: number;
}

type RowFilter = (row: BusRow) => boolean;

/** `log` shows an id's first eight characters, so those are enough. */
function isOfSession({ sessionId }: BusRow, session: string): boolean {
  return sessionId === session || (session.length === SHORT_ID && String(sessionId).startsWith(session));
}

/** The rows that name a run, and those of its session that name none and fall in its time. */
export function rowsOfRun({ id, session, armedAt, stoppedAt }: Run): RowFilter {
  const isMeanwhile = ({ at }: BusRow): boolean =>
    new Date(at).getTime() >= armedAt && new Date(at).getTime() <= (stoppedAt ?? Number.POSITIVE_INFINITY);
  return (row) => (row.runId ? row.runId === id : session !== null && row.sessionId === session && isMeanwhile(row));
}

/** The newest rows of the bus. They are redacted again, since anyone may have appended them. */
export function readTrail(home: string, limit: number, session?: string, wanted?: RowFilter): Trail {
  let rows: BusRow[] = [];
  let total = 0;
  const { skipped } = readBus(home, (row) => {
    if (session !== undefined && !isOfSession(row, session)) return;
    if (wanted?.(row) === false) return;
    total++;
    if (rows.push(row) >= 2 * limit) rows = rows.slice(-limit);
  });
  return { events: redactFields(rows.slice(-limit)), total, skipped };
}

/** A decision is written twice: as an `agent.approval` row, and then as a row of its own type. */
function repeatsEnvelope(row: BusRow, previous: BusRow | undefined): boolean {
  return (
    previous?.type === 'agent.approval' && previous.decision === row.type && previous.argsPreview === row.argsPreview
  );
}

const show = (value: unknown, maxChars = 120): string =>
  brief(clean(typeof value === 'string' ? value : (JSON.stringify(value) ?? '')), maxChars);
const after = (lead: string, value: unknown): string => (show(value ?? '') ? `${lead}${show(value)}` : '');

function resultText(row: BusRow): string {
  const failed = hasFailed(row);
  if (row.interrupted) return 'interrupted';
  if (!failed) return failed === null ? 'ended' : 'ok';
  const output = row.error ?? row.digest;
  return `failed${after(' with exit ', row.exitCode)}${after(': ', typeof output === 'string' ? causeOf(output).headline : '')}`;
}

function describeRow(row: BusRow): string {
  const call = `${show(row.tool)} ${show(row.argsPreview)}`.trim();
  const decided = `${after(' by ', row.by)}: ${call}${after(' — ', row.reason)}`;
  switch (row.type) {
    case 'agent.start':
      return `${show(row.goal)}${after(' — check: ', row.command)}`;
    case 'agent.tool_call':
    case 'agent.permission_request':
      return call;
    case 'agent.tool_result':
      return `${call} → ${resultText(row)}`;
    case 'agent.approval':
      return `${show(row.decision)}${decided}`;
    case 'approval':
    case 'rejection':
    case 'abort':
      return `${row.type}${decided}`;
    case 'gate.check':
      return `${show(row.trigger)} ${show(row.command)} (${formatDuration(Number(row.durationMs) || 0)}) → ${resultText(row)}`;
    case 'gate.block':
      return `stop ${show(row.iteration)} blocked${after(': ', row.cause)}`;
    case 'run.state':
      return `${show(row.state)}${after(': ', row.why)}`;
    case 'ship.decision':
      return `${show(row.decision)}${after(', score ', row.confidence)}${after(': ', row.message)}`;
    default: {
      const { at, type, version, sessionId, runId, ...rest } = row;
      const fields = Object.entries(rest).map(([key, value]) => `${key}=${show(value)}`);
      return show(fields.join(' '), 200);
    }
  }
}

function lineOf(row: BusRow): string {
  const time = new Date(row.at).toISOString().replace(/\.\d+/, '');
  const session = brief(clean(typeof row.sessionId === 'string' ? row.sessionId : '-'), 200).slice(0, SHORT_ID);
  return `${time}  ${session.padEnd(SHORT_ID)}  ${brief(clean(row.type), 40).padEnd(17)}  ${describeRow(row)}`;
}

/** A line for each event, safe to print on a terminal. */
export function describeRows(rows: BusRow[]): string {
  return rows.flatMap((row, at) => (repeatsEnvelope(row, rows[at - 1]) ? [] : lineOf(row))).join('\n');
}
