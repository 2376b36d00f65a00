import path from 'node:path';
import type { Linter } from '../../languages/language.ts';
import { languageOf } from '../../languages/languages.ts';
import { findAll } from '../../languages/reading/code.ts';
import type { Changes, Finding } from '../inspection.ts';
import { findNewMatches } from './new-matches.ts';

/** The linters whose complaints about a file are in a check's output. */
export function lintersFaulting(file: string, output = ''): Linter[] {
  if (!output.includes(path.posix.basename(file))) return [];
  return languageOf(file).linters?.filter(({ complaint }) => complaint.test(output)) ?? [];
}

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
