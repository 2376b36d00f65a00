import { type Checkout, createCheckout } from '../../checkout/checkout.ts';
import type { Ignored, IgnoredKind } from '../../checkout/ignored-files.ts';
import type { Version } from '../../checkout/overlay.ts';
import type { Env } from '../../project/paths.ts';
import { inTurn } from '../queue.ts';
import { requireStarted } from '../result.ts';
import { type LiveTree, liveSite, type Site } from '../site.ts';
import type { CheckSpec } from '../spec.ts';
import { refuseMovedService } from './moved-service.ts';

/** Which ignored files a copy has. Each has those of the one before. */
export const CONTENTS = {
  settings: ['settings'],
  inputs: ['settings', 'dependencies', 'data'],
  everything: ['settings', 'dependencies', 'data', 'build'],
} satisfies Record<string, IgnoredKind[]>;
export type Contents = keyof typeof CONTENTS;

export interface CopySource extends LiveTree {
  /** What will run in the copy. */
  checks: [CheckSpec, ...CheckSpec[]];
  /** From `classifyIgnored`, if the caller has it. */
  ignored?: Ignored[];
}

export interface CopySite extends Site, Pick<Checkout, 'isComplete' | 'restorePaths'> {}

/**
 * Does `work` in a fresh copy of a version, and removes the copy. It throws where nothing can be learned: the copy
 * cannot be made, a command cannot start, or the version looks for a service that the live tree has moved away from.
 */
export async function inCopy<T>(
  source: CopySource,
  version: Version,
  contents: Contents,
  work: (site: CopySite) => Promise<T>,
): Promise<T> {
  const { top, checks, ignored, env = process.env } = source;
  refuseMovedService(top, version);
  const [{ cwd, toolchain }] = checks;
  const uses = { cwd, commands: checks.map(({ command }) => command), env: { ...env, ...toolchain } };
  const checkout = createCheckout({ top, ...version, kinds: CONTENTS[contents], ignored, uses });
  const run: Site['run'] = async (spec, { adaptEnv = (own: Env) => own, ...options } = {}) => {
    const moved = { ...spec, command: checkout.retarget(spec.command), cwd: checkout.locate(spec.cwd) };
    const inCheckout = { ...options, adaptEnv: (live: Env) => adaptEnv(checkout.adaptEnv(live)) };
    const start = (): ReturnType<Site['run']> => liveSite({ ...source, top: checkout.dir }).run(moved, inCheckout);
    // The turn is that of the live repository.
    return requireStarted(spec.command, await (options.isPlain ? start() : inTurn(spec, options.signal, start)));
  };
  try {
    return await work({ ...checkout, top: checkout.dir, run });
  } finally {
    checkout.dispose();
  }
}
