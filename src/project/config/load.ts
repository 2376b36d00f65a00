import { readText } from '../../system/files.ts';
import { configPath, type Project } from '../paths.ts';
import { type Config, configSchema } from './schema.ts';

/** The settings in `text`, which is null when the project has no config file. */
export async function configFrom(text: string | null, project: Project): Promise<Config> {
  if (text === null) return configSchema.parse({});
  const { parseConfig } = await import('./parse.ts');
  return parseConfig(text, configPath(project));
}

/** The project's settings with their defaults. A mistake is an error that names its line. */
export function loadConfig(project: Project): Promise<Config> {
  return configFrom(readText(configPath(project)), project);
}
