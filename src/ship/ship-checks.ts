import * as z from 'zod/mini';
import { type CheckSpec, checkSpec, checkSpecSchema } from '../check/spec.ts';
import type { Config } from '../project/config/schema.ts';
import { number, text, texts } from '../project/formats/fields.ts';
import { runSchema } from '../run/schema.ts';
import type { Workspace } from './workspace.ts';

const maybe = z.optional(text);
const testSchema = z.object({ label: text, command: text, expect: maybe });
export type ShipTest = z.output<typeof testSchema>;

/** What a change must pass. It is pinned with the shipment, so that an approval checks what was scored. */
export const shipChecksSchema = z.object({
  /** How commands run in the project's root. Its own `command` is empty. */
  shell: checkSpecSchema,
  check: z.nullable(checkSpecSchema),
  /** The check of the run that made the change, where that is another than `check`. */
  ownCheck: z.optional(checkSpecSchema),
  moduleTests: z.array(testSchema),
  extraTests: z.array(testSchema),
  prepare: maybe,
  retries: number,
  health: z.object({ command: maybe, url: maybe, observe: number, browser: maybe }),
  guardAllow: texts,
  /** Of the run that made the change: what its check writes, and what tells its known failures. */
  outputs: z.prefault(texts, []),
  toleration: z.optional(z.pick(runSchema, { baseline: true, allowKnownFailures: true, mustPass: true })),
  /** The verification commands whose runners were seen to be able to select tests. */
  selectable: z.prefault(texts, []),
});
export type ShipChecks = z.output<typeof shipChecksSchema>;

export function checksFromConfig({ project }: Workspace, config: Config): ShipChecks {
  const { prepare, health } = config.ship;
  const shell = checkSpec(config, '', project.root);
  return {
    shell,
    check: null,
    moduleTests: [],
    extraTests: [],
    prepare,
    retries: config.verification.retries,
    health,
    guardAllow: config.guard.allow,
    outputs: [],
    selectable: [],
  };
}

/** The verification commands. The project's comes last, and its test counts are the ones that score. */
export function verificationSpecs({ ownCheck, check }: ShipChecks): CheckSpec[] {
  return [ownCheck, check].flatMap((spec) => spec ?? []);
}

export function specFor(checks: ShipChecks, command: string): CheckSpec {
  return { ...checks.shell, command };
}
