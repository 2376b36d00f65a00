import type { Node } from 'jsonc-parser';
import type { JsonStyle } from './json-text.ts';
import { indentationAt } from './text-file.ts';

// The library's own `modify` reformats the lines around an edit. These edits touch no other byte, and removing
// what was appended gives back the text as it was.

/** In JSON that parses, only these and white space stand between two values. */
const COMMA_OR_COMMENT = /,|\/\/[^\r\n]*|\/\*.*?\*\//gs;

export const endOf = (node: Node): number => node.offset + node.length;

function tokensBetween(text: string, from: number, to: number): { text: string; start: number; end: number }[] {
  const matches = [...text.slice(from, to).matchAll(COMMA_OR_COMMENT)];
  return matches.map(({ 0: token, index }) => ({ text: token, start: from + index, end: from + index + token.length }));
}

function lastTokenEnd(text: string, container: Node): number {
  const last = container.children?.at(-1);
  const start = last ? endOf(last) : container.offset + 1;
  return tokensBetween(text, start, endOf(container) - 1).at(-1)?.end ?? start;
}

/** The white space before a container's closing bracket. */
export function closingSpace(text: string, container: Node): string {
  return text.slice(lastTokenEnd(text, container), endOf(container) - 1);
}

/** Adds a last member to an object (with `key`) or an array. */
export function appendMember(text: string, container: Node, style: JsonStyle, value: unknown, key?: string): string {
  const { eol, indent: unit } = style;
  const outer = indentationAt(text, container.offset);
  const lines = `${key === undefined ? '' : `${JSON.stringify(key)}: `}${JSON.stringify(value, null, unit)}`;
  const member = `\n${lines}`.replaceAll('\n', eol + outer + unit);
  const at = lastTokenEnd(text, container);
  const last = container.children?.at(-1);
  if (!last) return text.slice(0, at) + member + eol + outer + text.slice(endOf(container) - 1);
  return `${text.slice(0, endOf(last))},${text.slice(endOf(last), at)}${member}${text.slice(at)}`;
}

/** Removes a member and its comma. Comments around it stay. */
export function removeMember(text: string, member: Node): string {
  const container = member.parent as Node;
  const siblings = container.children ?? [];
  const index = siblings.indexOf(member);
  const [previous, next] = [siblings[index - 1], siblings[index + 1]];
  const gapStart = previous ? endOf(previous) : container.offset + 1;
  const before = tokensBetween(text, gapStart, member.offset);
  const after = tokensBetween(text, endOf(member), next?.offset ?? endOf(container) - 1);
  const comma = (next ? after : before).find((token) => token.text === ',');
  const rest =
    next && comma ? text.slice(endOf(member), comma.start) + text.slice(comma.end) : text.slice(endOf(member));
  const needsLineBreak = before.at(-1)?.text.startsWith('//') && !/^[\r\n]/.test(rest);
  const cut = needsLineBreak ? member.offset : (before.at(-1)?.end ?? gapStart);
  const head = !next && comma ? text.slice(0, comma.start) + text.slice(comma.end, cut) : text.slice(0, cut);
  return head + rest;
}

/** Puts back the white space that an empty container held before a member was appended. */
export function restoreClosingSpace(text: string, container: Node, space: string): string {
  const at = lastTokenEnd(text, container);
  if (hasComment(text, container) && !/[\r\n]/.test(space) && !text.endsWith('*/', at)) return text;
  return text.slice(0, at) + space + text.slice(endOf(container) - 1);
}

export function hasComment(text: string, emptyContainer: Node): boolean {
  return lastTokenEnd(text, emptyContainer) > emptyContainer.offset + 1;
}
