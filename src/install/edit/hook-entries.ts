import { isDeepStrictEqual } from 'node:util';
import { findNodeAtLocation, getNodeValue, type Node, parseTree } from 'jsonc-parser';
import type { HookHandler } from '../../hosts/host.ts';
import { asFirstReleased, isOurCommand } from '../hook-command.ts';
import { appendMember, closingSpace, hasComment, removeMember, restoreClosingSpace } from './json-edit.ts';
import { gapsOf, isFolded, refold, unfold } from './json-fold.ts';
import { indentOf, type JsonStyle, memberValue, PLAIN_STYLE, parseSettings } from './json-text.ts';
import { lineEnding, refuseAt, type TextFile } from './text-file.ts';

/** The white space inside each empty or one-line object or list that entries were put into, by its path. */
export type Blanks = Record<string, string>;

interface Entry {
  event: string;
  handler: Node;
  group: Node;
}

type Wanted = [event: string, handler: HookHandler];

const MAX_ENTRIES = 200;
const pathKey = (keys: string[]): string => `/${keys.join('/')}`;

/** For text that has already been accepted as settings. */
const nodeAt = (text: string, keys: string[]): Node | undefined => findNodeAtLocation(parseTree(text) as Node, keys);

export function findEntries(file: TextFile, root: Node): Entry[] {
  const hooks = memberValue(file, root, 'hooks');
  if (hooks?.type !== 'object') return [];
  const items = (node: Node | undefined): Node[] => (node?.type === 'array' ? (node.children ?? []) : []);
  const entries = (hooks.children ?? []).flatMap(({ children: [key, groups] = [] }) =>
    items(groups).flatMap((group) =>
      items(findNodeAtLocation(group, ['hooks']))
        .filter((handler) => isOurCommand(findNodeAtLocation(handler, ['command'])?.value))
        .map((handler) => ({ event: key?.value as string, handler, group })),
    ),
  );
  const excess = entries[MAX_ENTRIES];
  if (excess) refuseAt(file, excess.handler.offset, `over ${MAX_ENTRIES} realcheck entries. Remove them`);
  return entries;
}

/** With `orEarlier`, the entry that an earlier release wrote in its place counts too. */
function isAsWanted({ event, handler, group }: Entry, wanted: Map<string, HookHandler>, orEarlier: boolean): boolean {
  const isNarrowed = Boolean(findNodeAtLocation(group, ['matcher'])?.value);
  const current = wanted.get(event);
  const forms = current && orEarlier ? [current, asFirstReleased(current)] : [current];
  return !isNarrowed && forms.some((form) => isDeepStrictEqual({ ...getNodeValue(handler) }, form));
}

/** The containers that hold an event's entries, outermost first. */
const holdersOf = (event: string): string[][] => [[], ['hooks'], ['hooks', event]];
const foldKey = (keys: string[]): string => `folded ${pathKey(keys)}`;

/** One step towards the entry: it unfolds a container, or adds the entry. */
function addEntry(file: TextFile, root: Node, [event, handler]: Wanted, blanks: Blanks, style: JsonStyle): string {
  for (const keys of holdersOf(event)) {
    const holder = findNodeAtLocation(root, keys);
    if (!holder || !isFolded(file.text, holder)) continue;
    blanks[foldKey(keys)] = gapsOf(file.text, holder).join('|');
    return unfold(file.text, holder, style);
  }
  const append = (container: Node, keys: string[], value: unknown, key?: string): string => {
    if (container.children?.length === 0) blanks[pathKey(keys)] = closingSpace(file.text, container);
    return appendMember(file.text, container, style, value, key);
  };
  const group = { hooks: [handler] };
  const hooks = memberValue(file, root, 'hooks');
  if (!hooks) return append(root, [], { [event]: [group] }, 'hooks');
  if (hooks.type !== 'object') refuseAt(file, hooks.offset, '"hooks" must be an object. Correct or remove it');
  const groups = memberValue(file, hooks, event);
  if (!groups) return append(hooks, ['hooks'], [group], event);
  if (groups.type !== 'array') refuseAt(file, groups.offset, `"${event}" must be a list. Correct or remove it`);
  return append(groups, ['hooks', event], group);
}

/** Removes the entry, then each list or object around it that existed only to hold it. */
function removeEntry(before: string, { event, handler, group }: Entry, blanks: Blanks): string {
  const isAlone = handler.parent?.children?.length === 1;
  let text = removeMember(before, isAlone ? group : handler);
  for (const keys of holdersOf(event).reverse()) {
    const container = nodeAt(text, keys);
    if (container?.children?.length !== 0) break;
    const space = blanks[pathKey(keys)];
    if (space !== undefined) return restoreClosingSpace(text, container, space);
    if (hasComment(text, container)) break;
    if (container.parent) text = removeMember(text, container.parent);
    else if (text.replace(/\s/g, '') === '{}') return '';
  }
  return text;
}

/** Folds again what was unfolded for the entries, innermost first. */
function refoldAll(unfolded: string, blanks: Blanks): string {
  let text = unfolded;
  const folded = Object.entries(blanks).filter(([key]) => key.startsWith(foldKey([])));
  for (const [key, gaps] of folded.toSorted(([a], [b]) => b.length - a.length)) {
    const holder = nodeAt(text, key.split('/').slice(1).filter(Boolean));
    if (holder) text = refold(text, holder, gaps.split('|'));
  }
  return text;
}

/**
 * Leaves exactly the wanted entries in a settings file, and every other byte as it was. It notes in `blanks` what a
 * later removal needs. `replacedEdit` says that an entry which someone had changed is gone. `keepsEarlier` leaves an
 * earlier release's entries, which the host would not trust once they changed.
 */
export function setEntries(
  original: TextFile,
  wanted: Map<string, HookHandler>,
  allowComments: boolean,
  blanks: Blanks,
  usual: JsonStyle = PLAIN_STYLE,
  keepsEarlier = false,
): { text: string; replacedEdit: boolean } {
  const isBlank = original.text.trim() === '';
  if (isBlank && wanted.size === 0) return { text: original.text, replacedEdit: false };
  const eol = /[\r\n]/.test(original.text) ? lineEnding(original.text) : usual.eol;
  const style = { indent: indentOf(original.text) ?? usual.indent, eol };
  const file = { ...original, text: isBlank ? `{}${eol}` : original.text };
  let replacedEdit = false;
  for (;;) {
    const root = parseSettings(file, allowComments);
    const entries = findEntries(file, root);
    const keeper = (event: string): Entry | undefined =>
      entries.find((entry) => entry.event === event && isAsWanted(entry, wanted, keepsEarlier));
    // Adding comes first, so that a list which keeps an entry is never removed and made again.
    const missing = [...wanted].find(([event]) => !keeper(event));
    const surplus = entries.findLast((entry) => entry !== keeper(entry.event));
    if (missing) file.text = addEntry(file, root, missing, blanks, style);
    else if (surplus) {
      replacedEdit ||= wanted.size > 0 && !isAsWanted(surplus, wanted, true);
      file.text = removeEntry(file.text, surplus, blanks);
      if (file.text.trim() === '') return { text: file.text, replacedEdit };
    } else break;
  }
  if (wanted.size === 0 && file.text !== original.text) file.text = refoldAll(file.text, blanks);
  if (isBlank) delete blanks[pathKey([])];
  return { text: file.text, replacedEdit };
}
