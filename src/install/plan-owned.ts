import { addChange, hashOf, type Plan, plannedBytes, recordHash } from './plan.ts';
import { withUnixEndings } from './text-file.ts';

/** Plans a Markdown file that is realcheck's as a whole, and that git may have checked out with CRLF. */
export function planOwnedText(plan: Plan, name: string, text: string): void {
  const before = plannedBytes(plan, name);
  const found = before && withUnixEndings(before.toString());
  if (found !== text) {
    const saveFirst = found !== null && hashOf(found) !== plan.installed?.hashes[name];
    addChange(plan, { name, before, after: Buffer.from(text), saveFirst });
  }
  recordHash(plan, name, text, found === text);
}

/** Whether the bytes are what the last install wrote. */
export function isAsInstalled(plan: Plan, name: string, bytes: Buffer): boolean {
  const hash = plan.installed?.hashes[name];
  return hash === hashOf(bytes) || hash === hashOf(withUnixEndings(bytes.toString()));
}

/** Plans the removal of the files under `folder` that the last install wrote, other than those in `keep`. */
export function planLeftovers(plan: Plan, folder: string, keep: Set<string>): void {
  for (const name of Object.keys(plan.installed?.hashes ?? {})) {
    if (!name.startsWith(`${folder}/`) || name.includes('/../', folder.length) || keep.has(name)) continue;
    const before = plannedBytes(plan, name);
    if (before) addChange(plan, { name, before, after: null, saveFirst: !isAsInstalled(plan, name, before) });
    delete plan.manifest.hashes[name];
  }
}
