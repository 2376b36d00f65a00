import { readText, writeAtomic } from '../../system/files.ts';
import { parseJson } from '../formats/stored.ts';
import { configPath, type Project, statePath } from '../paths.ts';
import type { Config } from './schema.ts';

/**
 * `loadConfig` for the hook that runs at every prompt: the YAML parser is loaded only when the file's text has changed.
 * An update empties `cache/`, so the defaults in here are always this version's.
 */
export async function loadCachedConfig(project: Project): Promise<Config> {
  const file = statePath(project, 'cache', 'config.json');
  const text = readText(configPath(project));
  const cached = parseJson(readText(file) ?? '') as { text?: unknown; config?: Config } | null | undefined;
  if (cached?.config && cached.text === text) return cached.config;
  const config = (await import('./load.ts')).parseConfig(text ?? '', configPath(project));
  try {
    writeAtomic(file, JSON.stringify({ text, config }));
  } catch {
    // A full or read-only disk only costs speed.
  }
  return config;
}
