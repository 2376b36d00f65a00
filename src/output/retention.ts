import { createNoveltyFilter } from './ranking/shapes.ts';
import { alarmOf } from './ranking/signs.ts';

const BLOCK_CHARS = 4096;
/** What a line costs beyond its characters, so that a flood of short lines is bounded too. */
const LINE_COST = 24;
const HEAD_COST = 128 * 1024;
const MIDDLE_COST = 768 * 1024;
const TAIL_COST = 256 * 1024;
/** A failure's report may begin in the block before its first sign, or go on in the next. */
const NEIGHBOUR_SHARE = 0.9;

interface Block {
  /** Its number of lines, and of those before it. */
  lineCount: number;
  firstLine: number;
  text: string;
  cost: number;
  interest: number;
}

export interface Retention {
  add(lines: string): void;
  /** What was kept, in order, with a note at each gap. */
  text(): string;
}

const costOf = (blocks: Block[]): number => blocks.reduce((sum, { cost }) => sum + cost, 0);

/** The middle is sorted by interest. Among equals the earlier stays, since the first cause outranks its cascade. */
function offer(middle: Block[], block: Block): void {
  const index = middle.findLastIndex(({ interest }) => interest >= block.interest) + 1;
  if (index === middle.length && costOf(middle) + block.cost > MIDDLE_COST) return;
  // A slice would keep the whole of its batch in memory.
  middle.splice(index, 0, { ...block, text: Buffer.from(block.text).toString() });
  while (costOf(middle) > MIDDLE_COST) middle.pop();
}

function join(blocks: Block[]): string {
  let nextLine = 0;
  const parts = blocks.map(({ firstLine, lineCount, text }) => {
    const missing = firstLine - nextLine;
    nextLine = firstLine + lineCount;
    return missing > 0 ? `[… ${missing} lines left out]\n${text}` : text;
  });
  return parts.join('');
}

/** Keeps the start and the end of any amount of text, and between them the blocks that say something new. */
export function createRetention(): Retention {
  const head: Block[] = [];
  const middle: Block[] = [];
  const tail: Block[] = [];
  const filterNovel = createNoveltyFilter();
  let linesSeen = 0;
  let lastAlarm = 0;

  function addBlock(text: string): void {
    const { lineCount, novel } = filterNovel(text);
    const alarm = novel.length > 0 ? alarmOf(novel.join('\n')) : 0;
    const previous = tail.at(-1);
    if (previous) previous.interest = Math.max(previous.interest, alarm * NEIGHBOUR_SHARE);
    const interest = Math.max(alarm, lastAlarm * NEIGHBOUR_SHARE);
    const block = { text, lineCount, firstLine: linesSeen, cost: text.length + lineCount * LINE_COST, interest };
    (costOf(head) < HEAD_COST ? head : tail).push(block);
    while (costOf(tail) > TAIL_COST && tail.length > 1) offer(middle, tail.shift() as Block);
    linesSeen += lineCount;
    lastAlarm = alarm;
  }

  return {
    add(lines) {
      for (let start = 0; start < lines.length; ) {
        const end = lines.indexOf('\n', start + BLOCK_CHARS) + 1 || lines.length;
        addBlock(lines.slice(start, end));
        start = end;
      }
    },
    text: () => join([...head, ...middle.toSorted((a, b) => a.firstLine - b.firstLine), ...tail]),
  };
}
