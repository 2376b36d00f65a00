import path from 'node:path';
import { parseJson } from '../../project/formats/stored.ts';
import { type Env, LAUNCHER } from '../../project/paths.ts';
import { readText } from '../../system/files.ts';
import { fieldsOf, type HookEvent } from '../event.ts';

/** The client ignores a whole file that does not parse. */
function readSettings(file: string): Record<string, unknown> {
  return fieldsOf(parseJson(readText(file) ?? ''));
}

export function silencesHooks({ file, source }: HookEvent, env: Env): boolean {
  if (!file) return false;
  if (readSettings(file).disableAllHooks === true) return true;
  if (env.REALCHECK_VIA === 'plugin' || (source !== 'local_settings' && source !== 'project_settings')) return false;
  const folders = [path.dirname(file), path.join(env.REALCHECK_ROOT ?? '.', '.claude')];
  return !folders
    .flatMap((folder) => ['settings.json', 'settings.local.json'].map((name) => readSettings(path.join(folder, name))))
    .some((settings) => JSON.stringify(fieldsOf(settings.hooks).Stop ?? '').includes(LAUNCHER));
}
