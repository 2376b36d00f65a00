import fs from 'node:fs';
import path from 'node:path';
import * as z from 'zod/mini';
import { isInside, unlessMissing } from '../../system/files.ts';
import { valueAt } from '../../system/parse-data.ts';
import { jsonLayer, type Obstacles, type Problem, type Situation, switchedOff } from '../obstacles.ts';

/** Gemini's own order: its variables, then the setting, then the longest rule that covers the folder. */
function isTrusted({ root, env, userFolder }: Situation, userSettings: unknown): boolean {
  if (env.GEMINI_RESTRICTED_MODE === 'true' || env.GEMINI_CLI_TRUST_WORKSPACE === 'false') return false;
  if (env.GEMINI_CLI_TRUST_WORKSPACE === 'true') return true;
  if (valueAt(userSettings, 'security', 'folderTrust', 'enabled') === false) return true;
  const rules = jsonLayer(env.GEMINI_CLI_TRUSTED_FOLDERS_PATH || path.join(userFolder, 'trustedFolders.json'));
  const covers = ([folder, level]: [string, unknown]): boolean => {
    const top = level === 'TRUST_PARENT' ? path.dirname(folder) : folder;
    return isInside(unlessMissing(() => fs.realpathSync(top)) ?? top, root);
  };
  const [longest] = Object.entries(rules.settings)
    .filter(covers)
    .sort(([a], [b]) => b.length - a.length);
  return longest?.[1] === 'TRUST_FOLDER' || longest?.[1] === 'TRUST_PARENT';
}

export const geminiObstacles: Obstacles = {
  settingsShape: z.unknown(),
  checkouts: (root) => [root],
  find(situation) {
    const { root, settingsFile, userFolder, hooks } = situation;
    const layers = [path.join(root, settingsFile), path.join(userFolder, 'settings.json')].map(jsonLayer);
    const problems: Problem[] = [];
    if (!isTrusted(situation, layers[1]?.settings)) {
      problems.push({
        problem: 'Gemini CLI has not trusted this folder, so it leaves out its hooks, even with --skip-trust.',
        fix: 'Start gemini in this project and trust the folder. In CI, set GEMINI_CLI_TRUST_WORKSPACE=true.',
      });
    }
    problems.push(...switchedOff(layers, 'hooksConfig.enabled', false));
    for (const { file, settings } of layers) {
      const listed = [valueAt(settings, 'hooksConfig', 'disabled')].flat();
      const disabled = hooks.map(({ name, command }) => name ?? command).filter((name) => listed.includes(name));
      if (disabled.length === 0) continue;
      problems.push({
        problem: `hooksConfig.disabled in ${file} turns off ${disabled.join(', ')}.`,
        fix: 'Remove them from that list.',
      });
    }
    return problems;
  },
};
