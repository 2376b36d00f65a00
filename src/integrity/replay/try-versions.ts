import type { Contents } from '../../check/copy/copy-site.ts';
import { runTrial, type Trial } from '../../check/copy/trial.ts';
import { type CheckResult, describeEnding } from '../../check/result.ts';
import type { Overlay } from '../../checkout/overlay.ts';
import { readOriginal } from '../../git/snapshot.ts';
import { fileState } from '../../git/tree.ts';
import type { Inspection } from '../inspection.ts';

/** A file as the snapshot had it, with other text, or absent. */
export type Version = 'original' | { text: string } | null;

export interface VersionPlan {
  /** Every file known to have changed, those that git does not report included. */
  files: string[];
  versions: Map<string, Version>;
  contents: Contents[];
}

/** Over the snapshot's commit, where git itself restores a committed original with its mode and filters. */
function overlayFor({ snapshot, tree, outputs }: Inspection, { files, versions }: VersionPlan): Overlay {
  const differing = [...files, ...outputs, ...Object.keys(snapshot.tree.files), ...Object.keys(tree.files)];
  const overlay: Overlay = new Map(differing.map((file) => [file, 'live']));
  for (const [file, version] of versions) {
    if (version !== 'original') overlay.set(file, version && Buffer.from(version.text));
    else if (fileState(snapshot.tree, file)) overlay.set(file, readOriginal(snapshot, file));
    else overlay.delete(file);
  }
  return overlay;
}

/** Runs the check with some files in another version. The control is the current files. */
export function tryVersions(inspection: Inspection, plan: VersionPlan): Promise<Trial<CheckResult>> {
  const { check, retries, signal, snapshot, tree } = inspection;
  const current = { ...plan, files: [...plan.files, ...plan.versions.keys()], versions: new Map() };
  const versionOf = (files: VersionPlan) => ({ commit: snapshot.tree.head, overlay: overlayFor(inspection, files) });
  return runTrial<CheckResult>(
    { top: tree.top, checks: [check] },
    {
      subject: versionOf(plan),
      control: versionOf(current),
      contents: plan.contents,
      run: (site) => site.run(check, { retries, signal }),
      failureOf: ({ passed, ending }) => (passed ? null : `the check ${describeEnding(ending)}`),
      signal,
    },
  );
}
