import { causeOf } from '../output/ranking/cause.ts';
import { type BusRow, type Cursor, readBus } from '../project/events/read.ts';
import { busFiles } from '../project/events/record.ts';
import { type Moment, momentSchema, type Ship, shipSchema, type Timeline } from './contracts.ts';

// The page polls, and the bus can be large. So the server reads each row once, and keeps what the page shows.

const RUNS_KEPT = 1000;
const MOMENTS_KEPT = 200;
const SHIPS_KEPT = 200;
const MOMENT_TYPES = new Set(['agent.start', 'gate.check', 'gate.block', 'gate.breaker', 'run.state', 'rejection']);

class BusIndex {
  oldestFile: string | undefined = undefined;
  cursor: Cursor | null = null;
  count = 0;
  timelines = new Map<string, Timeline>();
  /** The run that each session is in, since a rejection names only its session. */
  runOfSession = new Map<unknown, string>();
  ships = new Map<string, Ship>();
}

function setNewest<Key, Value>(map: Map<Key, Value>, key: Key, value: Value, kept: number): void {
  map.delete(key);
  map.set(key, value);
  if (map.size > kept) map.delete(map.keys().next().value as Key);
}

function addMoment(index: BusIndex, row: BusRow): void {
  const runId = typeof row.runId === 'string' ? row.runId : index.runOfSession.get(row.sessionId);
  if (runId === undefined) return;
  if (row.type === 'run.state' && row.state !== 'active') index.runOfSession.delete(row.sessionId);
  else if (row.sessionId && row.trigger !== 'verify') setNewest(index.runOfSession, row.sessionId, runId, RUNS_KEPT);
  const timeline = index.timelines.get(runId) ?? { events: [] as Moment[], omitted: 0 };
  const headline = typeof row.digest === 'string' ? causeOf(row.digest).headline : null;
  if (timeline.events.push(momentSchema.parse({ ...row, headline })) > MOMENTS_KEPT) {
    timeline.events.shift();
    timeline.omitted++;
  }
  setNewest(index.timelines, runId, timeline, RUNS_KEPT);
}

function addRow(index: BusIndex, row: BusRow): void {
  index.count++;
  if (row.type === 'ship.decision') {
    const ship = shipSchema.parse({ ...row, rejected: row.state === 'rejected' });
    setNewest(index.ships, ship.id ?? `row ${index.count}`, ship, SHIPS_KEPT);
  }
  const id = row.shipId ?? row.id;
  const ship = typeof id === 'string' ? index.ships.get(id) : undefined;
  if (ship && row.type === 'ship.revert') ship.reverted = true;
  if (ship && row.type === 'rejection') ship.rejected = true;
  if (MOMENT_TYPES.has(row.type)) addMoment(index, row);
}

const indexes = new Map<string, BusIndex>();

/** The index of a bus, with the rows added since the last call. */
export function indexOf(home: string): BusIndex {
  const [oldestFile] = busFiles(home);
  const known = indexes.get(home);
  let index = known && known.oldestFile === oldestFile ? known : new BusIndex();
  const onRestart = (): void => {
    index = new BusIndex();
  };
  const { cursor } = readBus(home, (row) => addRow(index, row), { after: index.cursor, onRestart });
  indexes.set(home, Object.assign(index, { cursor, oldestFile }));
  return index;
}
