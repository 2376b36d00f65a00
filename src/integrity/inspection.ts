import type { CheckSpec } from '../check/spec.ts';
import type { Snapshot } from '../git/snapshot.ts';
import type { Tree } from '../git/tree.ts';
import type { TestCase } from '../languages/reading/test-cases.ts';
import type { Project } from '../project/paths.ts';
import type { TestCounts } from '../runners/counting/counter.ts';

/** A green check, and what to compare it with. Paths are from the top of the repository. */
export interface Inspection {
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

/** The same change gives the same kind, file and message at every stop. One about the whole check has no file. */
export interface Finding {
  kind: string;
  file: string;
  line: number;
  message: string;
}

export interface Outcome {
  findings: Finding[];
  /** For the receipt; they accuse nobody. */
  notes: string[];
}

export interface IntegrityResult extends Outcome {
  /** The files in which tests, their data or the runner's settings changed. */
  testEdits: string[];
}

export function findingAt(kind: string, test: TestCase, message: string, offset = test.nameAt): Finding {
  return { kind, file: test.file, line: test.code.lineAt(offset), message };
}
