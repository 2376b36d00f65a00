import * as z from 'zod/mini';
import type { Config } from '../project/config/schema.ts';
import { flag, maybeText, number, text, texts } from '../project/formats/fields.ts';
import type { Migration } from '../project/formats/stored.ts';
import type { Env } from '../project/paths.ts';
import { MINUTE } from '../system/duration.ts';
import { withoutHostDotenv } from './environment/host-dotenv.ts';
import { pinEnv, pinnedEnvSchema } from './environment/pinned.ts';
import { recordToolchain } from './environment/toolchain.ts';

/** The least that the `auto` timeout gives a check. */
export const AUTO_TIMEOUT_MS: number = 10 * MINUTE;

export const checkSpecSchema = z.object({
  command: text,
  cwd: text,
  timeoutMs: number,
  maxChars: number,
  passEnv: texts,
  /** The JUnit files that it writes. */
  reportGlob: z.prefault(maybeText, null),
  /** It may run beside another check of the same repository. */
  parallel: z.prefault(flag, false),
  /** PATH and the like, as they were where the check was declared: a host may start hooks with less. */
  toolchain: z.record(text, text),
  ...pinnedEnvSchema.shape,
});
export type CheckSpec = z.output<typeof checkSpecSchema>;

/** 0.1.0 pinned no variables, so its checks take them from whoever runs them. */
export const addUnpinnedEnv: Migration = (spec) => ({ steering: null, services: {}, ...spec });

export function checkSpec(config: Config, command: string, cwd: string, env: Env = process.env): CheckSpec {
  const { timeout, maxChars, passEnv, report = null, parallel } = config.verification;
  const timeoutMs = timeout === 'auto' ? AUTO_TIMEOUT_MS : timeout;
  return {
    command,
    cwd,
    timeoutMs,
    maxChars,
    passEnv,
    reportGlob: report,
    parallel,
    toolchain: recordToolchain(cwd, env),
    ...pinEnv(withoutHostDotenv(env, cwd, passEnv)),
  };
}

/** What another command needs in order to get the same environment. */
export function pinnedParts({ toolchain, steering, terminal, services, passEnv }: CheckSpec): Partial<CheckSpec> {
  return { toolchain, steering, terminal, services, passEnv };
}
