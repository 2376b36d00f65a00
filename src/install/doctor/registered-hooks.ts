import fs from 'node:fs';
import path from 'node:path';
import { findNodeAtLocation, getNodePath, getNodeValue, type Node } from 'jsonc-parser';
import type * as z from 'zod/mini';
import { HOSTS, type HostName } from '../../hosts/index.ts';
import type { RegisteredHook } from '../../hosts/obstacles.ts';
import { unlessMissing } from '../../system/files.ts';
import { findEntries } from '../edit/hook-entries.ts';
import { parseSettings } from '../edit/json-text.ts';
import { openText, refuseAt, type TextFile } from '../edit/text-file.ts';

function refuseWrongShape(file: TextFile, root: Node, shape: z.ZodMiniType): void {
  const issue = shape.safeParse(getNodeValue(root)).error?.issues[0];
  if (!issue) return;
  const isUnknown = issue.code === 'unrecognized_keys';
  const keys = [...issue.path, ...(isUnknown ? issue.keys.slice(0, 1) : [])].map(String);
  const cause = isUnknown ? 'is not a known key. Remove it' : `must be ${issue.message}. Correct it`;
  refuseAt(file, findNodeAtLocation(root, keys)?.offset ?? 0, `${keys.join('.')} ${cause}`);
}

/** realcheck's entries in one settings file. A file that the host would reject is an error that names its line. */
export function registeredHooks(host: HostName, root: string, name: string, shape: z.ZodMiniType): RegisteredHook[] {
  const { accepts } = HOSTS[host];
  const file = openText(
    name,
    unlessMissing(() => fs.readFileSync(path.resolve(root, name))),
  );
  if (file.text.trim() === '') return [];
  if (file.bom && !accepts.bom) refuseAt(file, 0, 'it starts with a byte order mark. Save it as UTF-8 without one');
  const tree = parseSettings(file, accepts.comments);
  refuseWrongShape(file, tree, shape);
  return findEntries(file, tree).map(({ event, handler }) => {
    const [, , groupIndex, , index] = getNodePath(handler);
    return { ...getNodeValue(handler), event, position: [groupIndex, index] };
  });
}
