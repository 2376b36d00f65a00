import { type Cursor, type RowVisitor, readBus } from '../../project/events/read.ts';
import { DAY } from '../../system/duration.ts';
import type { Memory } from '../lessons/memory.ts';
import { CATCH_UP_BYTES } from '../types.ts';
import { cluster } from './cluster.ts';
import { detect } from './detect.ts';
import { createTally, type Tally } from './tally.ts';

/** The memory's tally, with the rows added since a hook last read the bus. */
export function tallyNewRows(
  root: string,
  home: string,
  memory: Memory,
  now: number,
): { tally: Tally; cursor: Cursor | null } {
  let tally = createTally(root, memory.lessons, memory.recent, memory.followUps);
  const onRestart = (): void => {
    tally = createTally(root, memory.lessons);
  };
  const visit: RowVisitor = (row, time) => {
    const observation = Math.abs(now - time) < DAY ? detect(row, time) : null;
    if (observation) cluster(tally, observation);
  };
  const { cursor } = readBus(home, visit, { after: memory.cursor, maxBytes: CATCH_UP_BYTES, onRestart });
  return { tally, cursor };
}
