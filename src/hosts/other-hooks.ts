import os from 'node:os';
import path from 'node:path';
import { parseJson } from '../project/formats/stored.ts';
import { readText } from '../system/files.ts';
import { fieldsOf } from './event.ts';
import { HOST_NAMES } from './host.ts';
import { settingsFiles } from './registration.ts';

function registersOthers(text: string): boolean {
  const settings = parseJson(text);
  // Gemini CLI's settings may hold comments.
  if (settings === undefined) return text.includes('AfterTool');
  const { hooks, enabledPlugins } = fieldsOf(settings);
  const { PostToolUse, AfterTool } = fieldsOf(hooks);
  const entries = [PostToolUse, AfterTool].flat().flatMap((group) => fieldsOf(group).hooks ?? []);
  const plugins = Object.entries(fieldsOf(enabledPlugins)).filter(([, isOn]) => isOn);
  return [...entries, ...plugins].some((entry) => !JSON.stringify(entry).includes('realcheck'));
}

/** Whether the project or the user has a hook or plugin that could format a file just after the agent's edit. */
export function hasHooksAfterEdits(root: string): boolean {
  return [root, os.homedir()]
    .flatMap((folder) => HOST_NAMES.flatMap(settingsFiles).map((file) => readText(path.join(folder, file))))
    .some((text) => text !== null && registersOthers(text));
}
