import type { Node } from 'jsonc-parser';
import { endOf } from './json-edit.ts';
import type { JsonStyle } from './json-text.ts';
import { indentationAt } from './text-file.ts';

// No formatter leaves a member of several lines in an object or list of one line, so that is unfolded first.

/** The text before, between and after a container's members. */
export function gapsOf(text: string, container: Node): string[] {
  const members = container.children ?? [];
  const starts = [container.offset + 1, ...members.map(endOf)];
  return starts.map((start, index) => text.slice(start, members[index]?.offset ?? endOf(container) - 1));
}

/** Whether a container has members, and only commas and white space around them. */
function isPlain(gaps: string[]): boolean {
  return gaps.length > 1 && gaps.every((gap) => /^[\s,]*$/.test(gap));
}

export function isFolded(text: string, container: Node): boolean {
  const gaps = gapsOf(text, container);
  return isPlain(gaps) && !/[\r\n]/.test(text.slice(container.offset, endOf(container)));
}

function withGaps(text: string, container: Node, gaps: string[]): string {
  const members = (container.children ?? []).map((member) => text.slice(member.offset, endOf(member)));
  const inside = gaps.map((gap, index) => gap + (members[index] ?? '')).join('');
  return text.slice(0, container.offset + 1) + inside + text.slice(endOf(container) - 1);
}

/** Gives each member a line of its own. */
export function unfold(text: string, container: Node, { indent, eol }: JsonStyle): string {
  const line = eol + indentationAt(text, container.offset);
  const before = (container.children ?? []).map((_, index) => `${index > 0 ? ',' : ''}${line}${indent}`);
  return withGaps(text, container, [...before, line]);
}

/** Puts back the gaps that a container had, unless it has since gained or lost a member, a line or a comment. */
export function refold(text: string, container: Node, gaps: string[]): string {
  const now = gapsOf(text, container);
  if (!isPlain(now) || !isPlain(gaps) || now.length !== gaps.length) return text;
  const isOneLine = (member: Node): boolean => !/[\r\n]/.test(text.slice(member.offset, endOf(member)));
  return container.children?.every(isOneLine) ? withGaps(text, container, gaps) : text;
}
