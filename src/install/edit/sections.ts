import { wordingOf } from './markdown.ts';
import { type Section, scanSections } from './section-scan.ts';
import { lineEnding, refuseAt, type TextFile, withUnixEndings } from './text-file.ts';

export function markSection(name: string, body: string): string {
  return `<!-- realcheck:begin ${name} -->\n${body.trim()}\n<!-- realcheck:end ${name} -->`;
}

function endsLine(text: string, offset: number, eol: string): boolean {
  return text.endsWith('\n', offset) || (eol === '\r' && text.endsWith(eol, offset));
}

/** A file without a final line ending stays without one, so that removing the section restores it exactly. */
function append(text: string, section: string): string {
  const eol = lineEnding(text);
  const block = section.replaceAll('\n', eol);
  if (text === '') return block + eol;
  return endsLine(text, text.length, eol) ? text + eol + block + eol : text + eol + eol + block;
}

/** The span that `append` would have added for this section. */
function spanWithSpacing(text: string, { start, end }: Section): [number, number] {
  const eol = lineEnding(text.slice(start, end));
  if (end === text.length) {
    const spacing = [eol + eol, eol].find((gap) => text.endsWith(gap, start)) ?? '';
    return [start - spacing.length, end];
  }
  const followsBlankLine = text.endsWith(eol, start) && endsLine(text, start - eol.length, eol);
  return [followsBlankLine ? start - eol.length : start, end + (text.startsWith('\r\n', end) ? 2 : 1)];
}

/** A section that was replaced or removed. */
export type Dropped = { name: string; text: string };

/** Leaves one of each wanted section (marked text, by name): in place where the file has it, else at the end. */
export function setSections(file: TextFile, wanted: Map<string, string>): { text: string; dropped: Dropped[] } {
  const { sections, openFence } = scanSections(file);
  const firsts = new Map(sections.toReversed().map((section) => [section.name, section]));
  const dropped: Dropped[] = [];
  // Working backwards keeps earlier offsets valid, and takes the newest section's spacing off first.
  let head = file.text;
  let tail = '';
  for (const section of sections.toReversed()) {
    const { name, start, end } = section;
    const found = file.text.slice(start, end);
    const replacement = firsts.get(name) === section ? wanted.get(name) : undefined;
    if (replacement !== undefined && wordingOf(replacement) === wordingOf(found)) continue;
    dropped.push({ name, text: withUnixEndings(found) });
    const [from, to] = replacement === undefined ? spanWithSpacing(head, section) : [start, end];
    tail = (replacement ?? '').replaceAll('\n', lineEnding(found)) + head.slice(to) + tail;
    head = head.slice(0, from);
  }
  const missing = [...wanted].filter(([name]) => !firsts.has(name));
  if (missing.length > 0 && openFence) {
    refuseAt(file, openFence.offset, 'this code fence is never closed, so it would swallow new text. Close it');
  }
  return { text: missing.reduce((text, [, section]) => append(text, section), head + tail), dropped };
}
