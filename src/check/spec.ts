import * as z from 'zod/mini';
import type { Config } from '../store/config-schema.ts';
import { MINUTE } from '../store/duration.ts';
import { number, text, texts } from '../store/fields.ts';
import type { Env } from '../store/project.ts';
import { withoutHostDotenv } from './host-dotenv.ts';
import { pinEnv, pinnedEnvSchema } from './pinned-env.ts';
import { recordToolchain } from './toolchain.ts';

/** The least that the `auto` timeout gives a check. */
export const AUTO_TIMEOUT_MS: number = 10 * MINUTE;

export const checkSpecSchema = z.object({
  command: text,
  cwd: text,
  timeoutMs: number,
  maxChars: number,
  passEnv: texts,
  /** PATH and the like, as they were where the check was declared: a host may start hooks with less. */
  toolchain: z.record(text, text),
  ...pinnedEnvSchema.shape,
});
export type CheckSpec = z.output<typeof checkSpecSchema>;

export function checkSpec(config: Config, command: string, cwd: string, env: Env = process.env): CheckSpec {
  const { timeout, maxChars, passEnv } = config.verification;
  const timeoutMs = timeout === 'auto' ? AUTO_TIMEOUT_MS : timeout;
  return {
    command,
    cwd,
    timeoutMs,
    maxChars,
    passEnv,
    toolchain: recordToolchain(cwd, env),
    ...pinEnv(withoutHostDotenv(env, cwd, passEnv)),
  };
}

/** What another command needs in order to get the same environment. */
export function pinnedParts({ toolchain, steering, services, passEnv }: CheckSpec): Partial<CheckSpec> {
  return { toolchain, steering, services, passEnv };
}
