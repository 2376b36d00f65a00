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

interface Shelf {
  blocks: Block[];
  cost: number;
}

export interface Retention {
  add(lines: string): void;
  /** What was kept, in order, with a note at each gap. */
  text(): string;
}

function put(shelf: Shelf, block: Block, index = shelf.blocks.length): void {
  shelf.blocks.splice(index, 0, block);
  shelf.cost += block.cost;
}

function take(shelf: Shelf, index: number): Block {
  const [block] = shelf.blocks.splice(index, 1) as [Block];
  shelf.cost -= block.cost;
  return block;
}

/** The middle is sorted by interest. Among equals the earlier stays, since the first cause outranks its cascade. */
function offer(middle: Shelf, block: Block): void {
  const index = middle.blocks.findLastIndex(({ interest }) => interest >= block.interest) + 1;
  if (index === middle.blocks.length && middle.cost + block.cost > MIDDLE_COST) return;
  // A slice would keep the whole of its batch in memory.
  put(middle, { ...block, text: Buffer.from(block.text).toString() }, index);
  while (middle.cost > MIDDLE_COST) take(middle, -1);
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
  const head: Shelf = { blocks: [], cost: 0 };
  const middle: Shelf = { blocks: [], cost: 0 };
  const tail: Shelf = { blocks: [], cost: 0 };
  const filterNovel = createNoveltyFilter();
  let linesSeen = 0;
  let lastAlarm = 0;

  function addBlock(text: string): void {
    const { lineCount, novel } = filterNovel(text);
    const alarm = novel.length > 0 ? alarmOf(novel.join('\n')) : 0;
    const previous = tail.blocks.at(-1);
    if (previous) previous.interest = Math.max(previous.interest, alarm * NEIGHBOUR_SHARE);
    const interest = Math.max(alarm, lastAlarm * NEIGHBOUR_SHARE);
    const block = { text, lineCount, firstLine: linesSeen, cost: text.length + lineCount * LINE_COST, interest };
    put(head.cost < HEAD_COST ? head : tail, block);
    while (tail.cost > TAIL_COST && tail.blocks.length > 1) offer(middle, take(tail, 0));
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
    text: () => join([...head.blocks, ...middle.blocks.toSorted((a, b) => a.firstLine - b.firstLine), ...tail.blocks]),
  };
}
