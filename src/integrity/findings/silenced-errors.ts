import { findAll } from '../../languages/reading/code.ts';
import type { Changes, Finding } from './finding.ts';
import { lintersFaulting } from './linters.ts';
import { findNewMatches } from './new-matches.ts';

/** A suppression has honest uses, but not in answer to the very complaints that the run began with. */
export function findSilencedErrors({ edits, baselineDigest }: Changes): Finding[] {
  return edits.flatMap((edit) =>
    lintersFaulting(edit.file, baselineDigest).flatMap(({ suppression }) =>
      findNewMatches([edit], 'silenced-error', 'silences an error in a file that the check faulted', ({ role }, text) =>
        // A test of bad input is meant to hold a type error.
        findAll(role === 'test' ? text.replaceAll('@ts-expect-error', '') : text, suppression),
      ),
    ),
  );
}
