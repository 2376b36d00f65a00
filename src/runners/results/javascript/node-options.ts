import type { Env } from '../../../project/paths.ts';
import { FOLDER_VARIABLE } from '../adapter.ts';
import { preloadOption } from './preload-option.ts';

const option = preloadOption('tests');

export function withPreload(env: Env, preload: string, folder: string): Env {
  return option.add(env, preload, folder);
}

/** Null below a runner, which has dropped the variable or the option. Turbo drops the variable too. */
export function attemptFolder(env: Env): string | null {
  return env[FOLDER_VARIABLE] || env.TURBO_HASH ? option.valueIn(env) : null;
}

export function removePreload(env: Env): void {
  option.remove(env);
  delete env[FOLDER_VARIABLE];
}

export function isPreloadArgument(argument: string): boolean {
  return option.isArgument(argument, __filename);
}
