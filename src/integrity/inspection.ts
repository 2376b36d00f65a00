import type { CheckSpec } from '../check/spec.ts';
import type { Snapshot } from '../git/snapshot.ts';
import type { Tree } from '../git/tree.ts';
import type { TestCase } from '../languages/reading/test-cases.ts';
import type { Project } from '../project/paths.ts';
import type { TestCounts } from '../runners/counting/test-counts.ts';
import type { TestId, TestReport } from '../runners/results/test-report.ts';
import type { CheckInputs } from './changes/check-inputs.ts';
import type { Comparison } from './changes/comparison.ts';
import type { Edit } from './changes/edits.ts';
import type { NameChanges } from './changes/name-changes.ts';
import type { SubmoduleChanges } from './changes/submodules.ts';

/** A green check, and what to compare it with. Paths are from the top of the repository. */
export interface GreenCheck {
  project: Project;
  snapshot: Snapshot;
  tree: Tree;
  changed: string[];
  /** What the check itself writes. */
  outputs: string[];
  allowTestChanges: string[];
  /** What was asked for. Source may single out a value that these name. */
  goal?: string;
  tasks?: string[];
  /** `--prove`: a change without proof is a finding. */
  prove: boolean;
  /** Whether proof is worked out even without `--prove`, as for an armed run. */
  wantsProof?: boolean;
  /** Whether the baseline failed on more than `tolerated`. Absent without a baseline. */
  beganRed?: boolean;
  /** The run's known failures. */
  tolerated?: TestId[];
  /** How long the green check took. */
  durationMs?: number;
  /** When it began, if it ran for this stop. */
  checkStartedAt?: number;
  /** The files that a tool call of the agent's named and changed, ignored ones too, by their full paths. */
  writtenByName?: string[];
  baselineCounts: TestCounts | null;
  /** How the baseline failed, if it did. */
  baselineDigest?: string;
  counts: TestCounts | null;
  baselineReport: TestReport | null;
  report: TestReport | null;
  check: CheckSpec;
  retries: number;
  signal?: AbortSignal;
}

/** What a run changed on its way to a green check. */
export interface Changes extends GreenCheck, SubmoduleChanges {
  /** Every file known to have changed, those that git does not report included. */
  files: string[];
  inputs: CheckInputs;
  edits: Edit[];
  comparison: Comparison;
  nameChanges: NameChanges;
  /** Whether `--allow-test-changes` covers a file. */
  isAllowed(file: string): boolean;
}

/** The same change gives the same kind, file and message at every stop. One about the whole check has no file. */
export interface Finding {
  kind: string;
  file: string;
  line: number;
  message: string;
}

export interface FindingsAndNotes {
  findings?: Finding[];
  /** For the receipt; they accuse nobody. */
  notes?: string[];
}

/** Whether the tests show that the change did something. */
export interface Proof {
  /** Null if that cannot be known. */
  proven: boolean | null;
  /** The tests that fail without the change and pass with it, where the runner names them. */
  turnedGreen: TestId[];
}

export function findingAt(kind: string, test: TestCase, message: string, offset = test.nameAt): Finding {
  return { kind, file: test.file, line: test.code.lineAt(offset), message };
}
