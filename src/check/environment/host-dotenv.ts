import fs from 'node:fs';
import path from 'node:path';
import { ALL_HOSTS } from '../../hosts/index.ts';
import { type Env, findUp } from '../../project/paths.ts';
import { readText } from '../../system/files.ts';
import { selectsService } from './variables.ts';

/**
 * A host may copy the nearest `.env` into its own environment, where a development database would outrank the one in
 * `.env.test`. This is `env` without those service settings, unless `keep` names them or direnv exports them too.
 */
export function withoutHostDotenv(env: Env, cwd: string, keep: string[] = []): Env {
  const folder = ALL_HOSTS.some((host) => host.loadsDotenv?.(env)) && !env.DIRENV_DIR ? findUp(cwd, '.env') : null;
  const file = folder && path.join(folder, '.env');
  if (!file || !fs.statSync(file).isFile()) return env;
  const loaded: Env = process.getBuiltinModule('node:util').parseEnv(readText(file) ?? '');
  const isLoaded = (name: string, value = ''): boolean => loaded[name] === value && selectsService(name, value);
  return Object.fromEntries(
    Object.entries(env).filter(([name, value]) => keep.includes(name) || !isLoaded(name, value)),
  );
}
