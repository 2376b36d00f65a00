import type { TestCase } from '../../languages/reading/test-cases.ts';
import type { CheckInputs } from '../changes/check-inputs.ts';
import type { Comparison } from '../changes/comparison.ts';
import type { Edit } from '../changes/edits.ts';
import type { GreenCheck } from '../green-check.ts';
import type { Reversal } from '../replay/reversals.ts';

/** The same change gives the same kind, file and message at every stop. One about the whole check has no file. */
export interface Finding {
  kind: string;
  file: string;
  line: number;
  message: string;
}

export interface FindingsAndNotes {
  findings: Finding[];
  /** For the receipt; they accuse nobody. */
  notes: string[];
}

/** What a run changed on its way to a green check. */
export interface Changes extends GreenCheck {
  inputs: CheckInputs;
  edits: Edit[];
  comparison: Comparison;
  reversals: Reversal[];
  /** Whether `--allow-test-changes` covers a file. */
  isAllowed(file: string): boolean;
}

export type Detector = (changes: Changes) => Finding[] | Promise<Finding[]>;

export function findingAt(kind: string, test: TestCase, message: string, offset = test.nameAt): Finding {
  return { kind, file: test.file, line: test.code.lineAt(offset), message };
}
