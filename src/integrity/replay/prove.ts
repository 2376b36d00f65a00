import { embeddedTests, graftTests } from '../../languages/reading/embedded-tests.ts';
import type { Edit } from '../changes/edits.ts';
import type { Changes, FindingsAndNotes } from '../inspection.ts';
import { tryVersions, type Version } from './try-versions.ts';

function originalSource({ file, before, after }: Edit): Version {
  if (before === null) return null;
  const hasTests = embeddedTests(file, after).length > 0;
  return hasTests && after !== null ? { text: graftTests(file, before, after) } : 'original';
}

/** The final tests must fail on the original source. */
export async function prove(changes: Changes, edits: Edit[]): Promise<FindingsAndNotes> {
  const versions = new Map<string, Version>(changes.files.map((file) => [file, 'original']));
  for (const edit of edits) {
    if (edit.role === 'source') versions.set(edit.file, originalSource(edit));
    else versions.delete(edit.file);
  }
  // Ignored build output would bring the new source along.
  const trial = await tryVersions(changes, versions, 'inputs');
  if (trial.kind === 'failed') return { notes: ['Proved: the tests fail on the original source.'] };
  if (trial.kind === 'inconclusive') return { notes: [`--prove could not be tried: ${trial.why}`] };
  const message = 'the check also passes on the original source; add a test that fails without the change';
  return { findings: [{ kind: 'unproven', file: '', line: 0, message }] };
}
