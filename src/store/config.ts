import { type Config, configSchema } from './config-schema.ts';
import { readText } from './files.ts';
import { configPath, type Project } from './project.ts';

/** The settings in `text`, which is null when the project has no config file. */
export async function configFrom(text: string | null, project: Project): Promise<Config> {
  if (text === null) return configSchema.parse({});
  const { parseConfig } = await import('./config-text.ts');
  return parseConfig(text, configPath(project));
}

/** The project's settings with their defaults. A mistake is an error that names its line. */
export function loadConfig(project: Project): Promise<Config> {
  return configFrom(readText(configPath(project)), project);
}
