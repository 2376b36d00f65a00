import { describeEnding } from '../check/ending.ts';
import { type CheckResult, runCheck } from '../check/run-check.ts';
import { type Checkout, createCheckout } from '../checkout/checkout.ts';
import { applyOverlay, type Overlay } from '../checkout/overlay.ts';
import { readOriginal } from '../git/snapshot.ts';
import { fileState } from '../git/tree.ts';
import { describeError } from '../store/errors.ts';
import type { Inspection } from './inspection.ts';

/** A file as the snapshot had it, with other text, or absent. */
export type Version = 'original' | { text: string } | null;

export type Trial = { kind: 'passed' } | { kind: 'failed'; result: CheckResult } | { kind: 'unusable'; why: string };

export interface TrialPlan {
  /** Every file known to have changed, those that git does not report included. */
  files: string[];
  versions: Map<string, Version>;
  copyIgnored: boolean;
}

/** Over the snapshot's commit, where git itself restores a committed original with its mode and filters. */
function overlayFor({ snapshot, tree, outputs }: Inspection, { files, versions }: TrialPlan): Overlay {
  const differing = [...files, ...outputs, ...Object.keys(snapshot.tree.files), ...Object.keys(tree.files)];
  const overlay: Overlay = new Map(differing.map((file) => [file, 'live']));
  for (const [file, version] of versions) {
    if (version !== 'original') overlay.set(file, version && Buffer.from(version.text));
    else if (fileState(snapshot.tree, file)) overlay.set(file, readOriginal(snapshot, file));
    else overlay.delete(file);
  }
  return overlay;
}

async function runIn(checkout: Checkout, inspection: Inspection, { versions }: TrialPlan): Promise<Trial> {
  const { check, signal, tree } = inspection;
  const spec = { ...check, command: checkout.retarget(check.command), cwd: checkout.locate(check.cwd) };
  const run = () => runCheck(spec, { extraEnv: checkout.env, signal });
  const lay = (overlay: Overlay): void => applyOverlay({ top: tree.top, dir: checkout.dir }, overlay);
  // A file that git ignores comes back with the copied build output.
  lay(new Map([...versions].flatMap(([file, version]) => (version === null ? [[file, null]] : []))));
  const result = await run();
  if (result.passed) return { kind: 'passed' };
  lay(new Map([...versions.keys()].map((file) => [file, 'live'])));
  const control = await run();
  if (control.passed) return { kind: 'failed', result };
  return {
    kind: 'unusable',
    why: `in a temporary checkout of the current files, the check ${describeEnding(control.ending)}`,
  };
}

/** Runs the check with some files in another version. A failure counts only if the current files pass in that place. */
export async function runTrial(inspection: Inspection, plan: TrialPlan): Promise<Trial> {
  let checkout: Checkout | undefined;
  try {
    checkout = createCheckout({
      top: inspection.tree.top,
      commit: inspection.snapshot.tree.head,
      overlay: overlayFor(inspection, plan),
      borrow: true,
      copyIgnored: plan.copyIgnored,
      toolchain: { ...process.env, ...inspection.check.toolchain },
    });
    return await runIn(checkout, inspection, plan);
  } catch (error) {
    return { kind: 'unusable', why: describeError(error) };
  } finally {
    checkout?.dispose();
  }
}
