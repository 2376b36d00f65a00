import type { Contents } from '../../check/copy/copy-site.ts';
import { runTrial, type Trial } from '../../check/copy/trial.ts';
import { type CheckResult, describeEnding } from '../../check/result.ts';
import type { Overlay } from '../../checkout/overlay.ts';
import { readOriginal } from '../../git/snapshot.ts';
import { fileState } from '../../git/tree.ts';
import type { GreenCheck } from '../green-check.ts';

/** A file as the snapshot had it, with other text, or absent. */
export type Version = 'original' | { text: string } | null;

export interface VersionedFiles {
  /** Every file known to have changed, those that git does not report included. */
  files: string[];
  versions: Map<string, Version>;
  contents: Contents[];
}

/** What to lay over the snapshot's commit. A committed original is left to git, which restores its mode and filters. */
function overlayFor({ snapshot, tree, outputs }: GreenCheck, { files, versions }: VersionedFiles): Overlay {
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
export function tryVersions(green: GreenCheck, versioned: VersionedFiles): Promise<Trial<CheckResult>> {
  const { check, retries, signal, snapshot, tree } = green;
  const current = { ...versioned, files: [...versioned.files, ...versioned.versions.keys()], versions: new Map() };
  const versionOf = (files: VersionedFiles) => ({ commit: snapshot.tree.head, overlay: overlayFor(green, files) });
  return runTrial<CheckResult>(
    { top: tree.top, checks: [check] },
    {
      subject: versionOf(versioned),
      control: versionOf(current),
      contents: versioned.contents,
      run: (site) => site.run(check, { retries, signal }),
      failureOf: ({ passed, ending }) => (passed ? null : `the check ${describeEnding(ending)}`),
      signal,
    },
  );
}
