import { lineOf, refuseAt, type TextFile } from './text-file.ts';

/** From the start of the begin marker's line to the end of the end marker's, without the last line ending. */
export interface Section {
  name: string;
  start: number;
  end: number;
}

const MARKER = /^ {0,3}<!-- ?realcheck:(begin|end) ([\w-]{1,100}) ?-->$/;
const FENCE = /^([ \t]{0,40}(?:(?:[-*+]|\d{1,9}[.)]) {1,4})?)(`{3,}|~{3,})/;

interface Fence {
  offset: number;
  indent: number;
  run: string;
}

function opensFence(line: string, offset: number): Fence | null {
  const [whole, indent = '', run = ''] = FENCE.exec(line) ?? [];
  if (whole === undefined || (run.startsWith('`') && line.includes('`', whole.length))) return null;
  return { offset, indent: indent.length, run };
}

function closesFence(line: string, fence: Fence): boolean {
  const [whole, indent = '', run = ''] = FENCE.exec(line) ?? [];
  return whole === line && indent.trim() === '' && indent.length < fence.indent + 4 && run.startsWith(fence.run);
}

/** Finds the marked sections. A marker in a code fence is the user's text; one without its partner is refused. */
export function scanSections(file: TextFile): { sections: Section[]; openFence: Fence | null } {
  const sections: Section[] = [];
  let fence: Fence | null = null;
  let open: Omit<Section, 'end'> | null = null;
  for (const { 0: rawLine, index: offset } of file.text.matchAll(/[^\r\n]+/g)) {
    const line = rawLine.trimEnd();
    if (fence) {
      if (closesFence(line, fence)) fence = null;
      continue;
    }
    fence = opensFence(line, offset);
    const [, edge, name] = MARKER.exec(line) ?? [];
    if (name === undefined) continue;
    if (open && (edge === 'begin' || name !== open.name)) refuseUnclosed(file, open, offset);
    if (edge === 'begin') {
      open = { name, start: offset };
      continue;
    }
    if (!open) refuseAt(file, offset, `this realcheck:end marker has no begin marker. Add one, or remove this line`);
    sections.push({ ...open, end: offset + rawLine.length });
    open = null;
  }
  if (open) refuseUnclosed(file, open, null);
  return { sections, openFence: fence };
}

function refuseUnclosed(file: TextFile, { name, start }: Omit<Section, 'end'>, nextMarker: number | null): never {
  const where = nextMarker === null ? '' : ` before line ${lineOf(file.text, nextMarker)}`;
  const fix = `Add <!-- realcheck:end ${name} --> where the section ends, or remove this line`;
  return refuseAt(file, start, `this realcheck:begin marker has no end marker${where}. ${fix}`);
}
