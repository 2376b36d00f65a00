import { isDeepStrictEqual } from 'node:util';
import { findNodeAtLocation, getNodeValue, type Node } from 'jsonc-parser';
import type { HookHandler } from '../hosts/registration.ts';
import { isOurCommand } from './hook-command.ts';
import { appendMember, closingSpace, hasComment, removeMember, restoreClosingSpace } from './json-edit.ts';
import { memberValue, parseSettings } from './json-text.ts';
import { lineEnding, refuseAt, type TextFile } from './text-file.ts';

/** The white space inside each empty object or list that entries were put into, by its path. */
export type Blanks = Record<string, string>;

export interface Entry {
  event: string;
  handler: Node;
  group: Node;
}

const MAX_ENTRIES = 200;
const pathKey = (keys: string[]): string => `/${keys.join('/')}`;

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

function isAsWanted({ event, handler, group }: Entry, wanted: Map<string, HookHandler>): boolean {
  const isNarrowed = Boolean(findNodeAtLocation(group, ['matcher'])?.value);
  return !isNarrowed && isDeepStrictEqual({ ...getNodeValue(handler) }, wanted.get(event));
}

function addEntry(file: TextFile, root: Node, event: string, handler: HookHandler, blanks: Blanks): string {
  const append = (container: Node, keys: string[], value: unknown, key?: string): string => {
    if (container.children?.length === 0) blanks[pathKey(keys)] = closingSpace(file.text, container);
    return appendMember(file.text, container, value, key);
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
function removeEntry(file: TextFile, { event, handler, group }: Entry, allowComments: boolean, blanks: Blanks): string {
  const isAlone = handler.parent?.children?.length === 1;
  let text = removeMember(file.text, isAlone ? group : handler);
  for (const keys of [['hooks', event], ['hooks'], []]) {
    const container = findNodeAtLocation(parseSettings({ ...file, text }, allowComments), keys);
    if (container?.children?.length !== 0) break;
    const space = blanks[pathKey(keys)];
    if (space !== undefined) return restoreClosingSpace(text, container, space);
    if (hasComment(text, container)) break;
    if (container.parent) text = removeMember(text, container.parent);
    else if (text.replace(/\s/g, '') === '{}') return '';
  }
  return text;
}

/**
 * Leaves exactly the wanted entries in a settings file, and every other byte as it was. It notes in `blanks` what a
 * later removal needs. `replacedEdit` says that an entry which someone had changed is gone.
 */
export function setEntries(
  original: TextFile,
  wanted: Map<string, HookHandler>,
  allowComments: boolean,
  blanks: Blanks,
): { text: string; replacedEdit: boolean } {
  const isBlank = original.text.trim() === '';
  if (isBlank && wanted.size === 0) return { text: original.text, replacedEdit: false };
  const file = { ...original, text: isBlank ? `{}${lineEnding(original.text)}` : original.text };
  let replacedEdit = false;
  for (;;) {
    const root = parseSettings(file, allowComments);
    const entries = findEntries(file, root);
    const keeper = (event: string): Entry | undefined =>
      entries.find((entry) => entry.event === event && isAsWanted(entry, wanted));
    // Adding comes first, so that a list which keeps an entry is never removed and made again.
    const missing = [...wanted].find(([event]) => !keeper(event));
    const surplus = entries.findLast((entry) => entry !== keeper(entry.event));
    if (missing) file.text = addEntry(file, root, ...missing, blanks);
    else if (surplus) {
      replacedEdit ||= wanted.size > 0 && !isAsWanted(surplus, wanted);
      file.text = removeEntry(file, surplus, allowComments, blanks);
      if (file.text.trim() === '') break;
    } else break;
  }
  if (isBlank) delete blanks[pathKey([])];
  return { text: file.text, replacedEdit };
}
