import * as z from 'zod/mini';
import { DURATION_HINT, parseDuration, WITH_UNITS } from '../../system/duration.ts';

export const MAX_ITERATIONS = 100_000;
export const DIGEST_CHARS = { min: 200, max: 8000, default: 4000 };

const NOT_A_DURATION = `must be ${DURATION_HINT}`;
const duration = z.pipe(
  z.string(NOT_A_DURATION).check(
    z.regex(WITH_UNITS, NOT_A_DURATION),
    z.refine((text) => parseDuration(text) !== null, NOT_A_DURATION),
  ),
  z.transform((text: string) => parseDuration(text) ?? 0),
);
const text = z.string('must be text; put it in quotes').check(z.regex(/\S/, 'must not be empty'));
const flag = z.boolean('must be true or false');
const list = <Item extends z.ZodMiniType>(item: Item) => z.prefault(z.array(item, 'must be a list'), []);

function whole(min: number, max: number, fallback: number) {
  const message = `must be a whole number from ${min} to ${max}`;
  return z.prefault(z.int(`${message}, without quotes`).check(z.gte(min, message), z.lte(max, message)), fallback);
}

function section<Shape extends z.core.$ZodLooseShape>(shape: Shape) {
  const object = z.strictObject(shape, 'must hold keys and values');
  return z.prefault(object, {} as z.input<typeof object>);
}

const shipModule = z.strictObject({
  paths: z.array(text, 'must be a list of globs').check(z.minLength(1, 'must name at least one glob')),
  critical: z.prefault(flag, false),
  tests: list(z.strictObject({ command: text, expect: z.optional(z.string('must be text; put it in quotes')) })),
});

export const configSchema = section({
  verification: section({
    command: z.optional(text),
    timeout: z.prefault(z.union([z.literal('auto'), duration], `must be auto or ${DURATION_HINT}`), 'auto'),
    retries: whole(0, 10, 0),
    maxChars: whole(DIGEST_CHARS.min, DIGEST_CHARS.max, DIGEST_CHARS.default),
    passEnv: list(text),
    report: z.optional(text),
    parallel: z.prefault(flag, false),
    allowKnownFailures: z.prefault(flag, false),
  }),
  review: section({
    enabled: z.prefault(flag, true),
    model: z.optional(text),
    command: z.optional(text),
    timeout: z.prefault(duration, '5m'),
  }),
  gate: section({
    always: z.prefault(flag, false),
    ignore: z.optional(z.array(text, 'must be a list of globs')),
    blocks: whole(0, 7, 3),
  }),
  breaker: section({ threshold: whole(1, 1000, 3), cooldown: z.prefault(duration, '10m') }),
  limits: section({
    duration: z.prefault(duration, '4h'),
    maxIterations: whole(1, MAX_ITERATIONS, 50),
    // A host may override a ninth block in a row, so the run must end by itself before that.
    stall: whole(1, 7, 6),
  }),
  guard: section({ allow: list(text) }),
  ship: section({
    threshold: whole(0, 100, 70),
    prepare: z.optional(text),
    health: section({
      command: z.optional(text),
      url: z.optional(z.url({ protocol: /^https?$/, error: 'must be an http or https URL' })),
      observe: z.prefault(duration, '2s'),
      browser: z.optional(text),
    }),
    boot: section({ command: z.optional(text), timeout: z.prefault(duration, '30s') }),
    modules: z.optional(z.record(z.string(), shipModule, 'must map names to modules')),
  }),
});

/** Durations are in milliseconds. */
export type Config = z.output<typeof configSchema>;
