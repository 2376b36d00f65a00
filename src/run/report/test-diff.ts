import { recallSnapshot } from '../../git/snapshot.ts';
import { belongsToTests } from '../../languages/file-kinds.ts';
import type { Project } from '../../project/paths.ts';
import { diffForPerson } from '../../review/diff/read-diff.ts';
import { orAbsent } from '../../system/lenient-files.ts';
import type { Run } from '../schema.ts';

const TEST_DIFF_CHARS = 20_000;

/** The redacted diff of the tests that a run changed. A report is still due when that cannot be read. */
export function diffOfTests(project: Project, run: Run): string {
  const files = [...new Set([...run.testEdits, ...run.changed.filter(belongsToTests)])];
  const snapshot = files.length > 0 ? recallSnapshot(project, run.snapshot) : null;
  return (snapshot && orAbsent(() => diffForPerson(snapshot, files, TEST_DIFF_CHARS))) || '';
}
