import { hash } from 'node:crypto';
import { wordingOf } from '../edit/markdown.ts';
import { withUnixEndings } from '../edit/text-file.ts';
import { addChange, type InstallPlan, plannedBytes } from './install-plan.ts';

export function hashOf(content: Buffer | string): string {
  return hash('sha256', content).slice(0, 32);
}

/** Whether this is what the last install wrote under `key`, by its bytes or by the `essence` that was recorded. */
export function isAsInstalled(plan: InstallPlan, key: string, content: Buffer | string, essence = wordingOf): boolean {
  const text = content.toString();
  return [content, withUnixEndings(text), essence(text)].some((form) => hashOf(form) === plan.installed?.hashes[key]);
}

/** Plans the removal of the files under `folder` that the last install wrote, other than those in `keep`. */
export function planLeftovers(plan: InstallPlan, folder: string, keep: Map<string, unknown> = new Map()): void {
  for (const name of Object.keys(plan.installed?.hashes ?? {})) {
    if (!name.startsWith(`${folder}/`) || name.includes('/../', folder.length) || keep.has(name)) continue;
    const before = plannedBytes(plan, name);
    if (before) addChange(plan, name, null, !isAsInstalled(plan, name, before));
    delete plan.manifest.hashes[name];
  }
}
