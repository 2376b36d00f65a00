import { embeddedTests, graftTests } from '../../languages/reading/embedded-tests.ts';
import type { Edit } from '../changes/edits.ts';
import type { FindingsAndNotes } from '../findings/finding.ts';
import type { GreenCheck } from '../green-check.ts';
import { tryVersions, type Version } from './try-versions.ts';

function originalSource({ file, before, after }: Edit): Version {
  if (before === null) return null;
  const hasTests = embeddedTests(file, after).length > 0;
  return hasTests && after !== null ? { text: graftTests(file, before, after) } : 'original';
}

/** The final tests must fail on the original source. */
export async function prove(green: GreenCheck, files: string[], edits: Edit[]): Promise<FindingsAndNotes> {
  const byFile = new Map(edits.map((edit) => [edit.file, edit]));
  const versions = new Map<string, Version>();
  for (const file of files) {
    const edit = byFile.get(file);
    if (!edit) versions.set(file, 'original');
    else if (edit.role === 'source') versions.set(file, originalSource(edit));
  }
  // Ignored build output would bring the new source along.
  const trial = await tryVersions(green, { files, versions, contents: ['inputs'] });
  if (trial.kind === 'failed') return { findings: [], notes: ['Proved: the tests fail on the original source.'] };
  if (trial.kind === 'inconclusive') return { findings: [], notes: [`--prove could not be tried: ${trial.why}`] };
  const message = 'the check also passes on the original source; add a test that fails without the change';
  return { findings: [{ kind: 'unproven', file: '', line: 0, message }], notes: [] };
}
