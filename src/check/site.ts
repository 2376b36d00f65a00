import type { Env } from '../project/paths.ts';
import { type AttemptOptions, runAttempt } from './attempt.ts';
import { OutOfTime, timeLeftMs } from './deadline.ts';
import type { CheckResult } from './result.ts';
import type { CheckSpec } from './spec.ts';

export interface SiteOptions extends Omit<AttemptOptions, 'env'> {
  /** How often a failure is tried again. */
  retries?: number;
  /** Called before each new attempt, with the one that failed. */
  onRetry?(failed: CheckResult): void;
}

/** A place where checks run: the live tree, or a copy of some version (see `copy/copy-site.ts`). */
export interface Site {
  /** The top of the repository, or what stands for it. */
  top: string;
  /** The spec names the live tree, wherever it runs. Throws `OutOfTime` at the deadline. */
  run(spec: CheckSpec, options?: SiteOptions): Promise<CheckResult>;
}

export interface LiveTree {
  top: string;
  /** The environment to scrub; the process's own by default. */
  env?: Env;
  /** realcheck's own variables, which every command gets as they are. */
  marks?: Env;
}

export function liveSite({ top, env, marks }: LiveTree): Site {
  return {
    top,
    async run(spec, { retries = 0, onRetry, ...options } = {}) {
      const adaptEnv = (scrubbed: Env): Env => ({ ...(options.adaptEnv?.(scrubbed) ?? scrubbed), ...marks });
      for (let retriesUsed = 0; ; retriesUsed++) {
        const timeoutMs = Math.min(spec.timeoutMs, timeLeftMs());
        if (timeoutMs === 0) throw new OutOfTime();
        const result = { ...(await runAttempt({ ...spec, timeoutMs }, { ...options, env, adaptEnv })), retriesUsed };
        if (result.ending.kind === 'timeout' && timeoutMs < spec.timeoutMs) throw new OutOfTime();
        const isFinal = result.passed || result.ending.kind === 'unstartable' || options.signal?.aborted;
        if (isFinal || retriesUsed >= retries) return result;
        onRetry?.(result);
      }
    },
  };
}
