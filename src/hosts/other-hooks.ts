import os from 'node:os';
import path from 'node:path';
import { parseJson } from '../project/formats/stored.ts';
import { readText } from '../system/files.ts';
import { fieldsOf } from './event.ts';
import { ALL_HOSTS, HOST_NAMES, settingsFiles } from './index.ts';

const AFTER_TOOL = ALL_HOSTS.flatMap(({ events }) =>
  Object.keys(events).filter((name) => events[name] === 'post-tool'),
);

function registersOthers(text: string): boolean {
  const settings = parseJson(text);
  // Settings with comments do not parse.
  if (settings === undefined) return AFTER_TOOL.some((name) => text.includes(name));
  const { hooks, enabledPlugins } = fieldsOf(settings);
  const entries = AFTER_TOOL.flatMap((name) => fieldsOf(hooks)[name]).flatMap((group) => fieldsOf(group).hooks ?? []);
  const plugins = Object.entries(fieldsOf(enabledPlugins)).filter(([, isOn]) => isOn);
  return [...entries, ...plugins].some((entry) => !JSON.stringify(entry).includes('realcheck'));
}

/** Whether the project or the user has a hook or plugin that could format a file just after the agent's edit. */
export function hasHooksAfterEdits(root: string): boolean {
  return [root, os.homedir()]
    .flatMap((folder) => HOST_NAMES.flatMap(settingsFiles).map((file) => readText(path.join(folder, file))))
    .some((text) => text !== null && registersOthers(text));
}
