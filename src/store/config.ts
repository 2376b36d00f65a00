import { type Config, configSchema } from './config-schema.ts';
import { readText } from './files.ts';
import { type Project, statePath } from './project.ts';

export function configPath(project: Project): string {
  return statePath(project, 'config.yaml');
}

/** The project's settings with their defaults. A mistake is an error that names its line. */
export async function loadConfig(project: Project): Promise<Config> {
  const text = readText(configPath(project));
  if (text === null) return configSchema.parse({});
  const { parseConfig } = await import('./config-text.ts');
  return parseConfig(text, configPath(project));
}
