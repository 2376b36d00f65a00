import type { Contents } from '../../check/copy/copy-site.ts';
import { runTrial, type Trial } from '../../check/copy/trial.ts';
import { type CheckResult, describeEnding } from '../../check/result.ts';
import type { Overlay } from '../../checkout/overlay.ts';
import { readOriginal } from '../../git/snapshot.ts';
import { fileState } from '../../git/tree.ts';
import type { Changes } from '../inspection.ts';

/** A file as the snapshot had it, with other text, or absent. */
export type Version = 'original' | { text: string } | null;

/** Runs the check with some files in another version. The control is the current files. */
export function tryVersions(
  { files, outputs, snapshot, tree, check, retries, signal }: Changes,
  versions: Map<string, Version>,
  contents: Contents,
): Promise<Trial<CheckResult>> {
  const differing = [...files, ...outputs, ...Object.keys({ ...snapshot.tree.files, ...tree.files })];
  const current: Overlay = new Map([...differing, ...versions.keys()].map((file) => [file, 'live']));
  const overlay = new Map(current);
  for (const [file, version] of versions) {
    if (version !== 'original') overlay.set(file, version && Buffer.from(version.text));
    else if (fileState(snapshot.tree, file)) overlay.set(file, readOriginal(snapshot, file));
    // A committed original is left to git, which restores its mode and filters.
    else overlay.delete(file);
  }
  return runTrial<CheckResult>(
    { top: tree.top, checks: [check] },
    {
      subject: { commit: snapshot.tree.head, overlay },
      control: { commit: snapshot.tree.head, overlay: current },
      contents: [contents],
      run: (site) => site.run(check, { retries, signal }),
      failureOf: ({ passed, ending }) => (passed ? null : `the check ${describeEnding(ending)}`),
      signal,
    },
  );
}
