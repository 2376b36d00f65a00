import type { Env } from '../../project/paths.ts';
import { preloadOption } from '../../runners/results/javascript/preload-option.ts';

const option = preloadOption('errors');

/** Has every Node process write its errors to `file`. */
export function withErrorWatch(env: Env, preload: string, file: string): Env {
  return option.add(env, preload, file);
}

export function errorsFile(env: Env): string | null {
  return option.valueIn(env);
}

/** Takes the watch out of what this process can see. */
export function hideErrorWatch(preload: string): void {
  option.remove(process.env);
  process.execArgv = process.execArgv.filter((word) => !option.isArgument(word, preload));
}
