import path from 'node:path';
import * as z from 'zod/mini';
import { jsonLayer, type Obstacles, switchedOff } from '../obstacles.ts';

const MANAGED_FOLDERS: Partial<Record<NodeJS.Platform, string>> = {
  darwin: '/Library/Application Support/ClaudeCode',
  win32: 'C:\\Program Files\\ClaudeCode',
};

const rules = z.optional(z.array(z.unknown(), 'a list'));

export const claudeObstacles: Obstacles = {
  settingsShape: z.looseObject({
    permissions: z.optional(z.looseObject({ allow: rules, deny: rules, ask: rules }, 'an object')),
    env: z.optional(z.looseObject({}, 'an object')),
    model: z.optional(z.string('text')),
    disableAllHooks: z.optional(z.boolean('true or false')),
  }),
  checkouts: (root, mainRoot) => [root, mainRoot],
  find({ root, userFolder }) {
    const layers = [
      path.join(MANAGED_FOLDERS[process.platform] ?? '/etc/claude-code', 'managed-settings.json'),
      path.join(root, '.claude/settings.local.json'),
      path.join(root, '.claude/settings.json'),
      path.join(userFolder, 'settings.json'),
    ].map(jsonLayer);
    const askAdmin = "Ask your administrator to copy realcheck's entries into that file.";
    const disabled = switchedOff(layers, 'disableAllHooks', true);
    return disabled.length > 0 ? disabled : switchedOff(layers.slice(0, 1), 'allowManagedHooksOnly', true, askAdmin);
  },
};
