import type { CheckSpec } from '../check/spec.ts';
import type { Snapshot } from '../git/snapshot.ts';
import type { Tree } from '../git/tree.ts';
import type { Project } from '../project/paths.ts';
import type { TestCounts } from '../runners/counting/test-counts.ts';

/** A green check, and what to compare it with. Paths are from the top of the repository. */
export interface GreenCheck {
  project: Project;
  snapshot: Snapshot;
  tree: Tree;
  changed: string[];
  /** What the check itself writes. */
  outputs: string[];
  allowTestChanges: string[];
  prove: boolean;
  baselineCounts: TestCounts | null;
  /** How the baseline failed, if it did. */
  baselineDigest?: string;
  counts: TestCounts | null;
  check: CheckSpec;
  retries: number;
  signal?: AbortSignal;
}
