import { openText, type TextFile } from '../edit/text-file.ts';
import { addChange, type InstallPlan, plannedBytes, realName } from './install-plan.ts';

export type Edit = (file: TextFile) => { text: string; saveFirst?: boolean };

/** Plans adding to a file that is also the user's, creating it if need be. */
export function planAddition(plan: InstallPlan, path: string, edit: Edit): void {
  const name = realName(plan, path);
  const before = plannedBytes(plan, name);
  const file = openText(name, before);
  const { text, saveFirst } = edit(file);
  if (text === file.text) return;
  if (before !== null && file.text.trim() === '') plan.manifest.emptyFiles[name] = before.toString();
  addChange(plan, name, file.bom + text, saveFirst);
}

/** Plans taking realcheck's part out of a file that holds `sign`. A file that held nothing else goes too. */
export function planRemoval(plan: InstallPlan, path: string, sign: string, edit: Edit): void {
  const name = realName(plan, path);
  const before = plannedBytes(plan, name);
  if (!before?.includes(sign)) return;
  const file = openText(name, before);
  const { text, saveFirst } = edit(file);
  if (text === file.text) return;
  const rest = text === '' ? plan.installed?.emptyFiles[name] : file.bom + text;
  addChange(plan, name, rest ?? null, saveFirst);
}
