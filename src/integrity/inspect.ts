import { isSourceFile, isTestFile } from '../languages/test-files.ts';
import { isNamedLikeCheck, isNamedLikeHelper, roleByPath } from '../runners/file-roles.ts';
import { type Reach, readReach } from './changes/check-inputs.ts';
import { findHidden } from './changes/hidden-files.ts';
import { readLive } from './changes/live-text.ts';
import { countFindings } from './findings/counts.ts';
import { lintersFaulting } from './findings/linters.ts';
import { findPatchedPackages } from './findings/patched-packages.ts';
import type { Inspection, IntegrityResult } from './inspection.ts';

/** A source file without any of these holds no test, and cannot end or fool the runner. */
const WORTH_READING =
  /exit|uncaught|unhandled|excepthook|NODE_ENV|Equal = |node:test|vitest|jest|pytest|unittest|_TEST_|\b(?:assert|expect)\b|>>>|@ts-nocheck|#!?\[(?:\w+::)?(?:test|cfg)/i;

function mayBearOnCheck({ tree, baselineDigest }: Inspection, file: string, reach: Reach): boolean {
  if (roleByPath(file) !== 'source' || reach.steering.has(file) || reach.makefiles.has(file) || file.endsWith('.rs'))
    return true;
  const isNamed = reach.files.has(file);
  if (!isSourceFile(file)) return isNamed && isNamedLikeCheck(file);
  const text = readLive(tree.top, file);
  if (isNamed || isNamedLikeHelper(file) || text === null || WORTH_READING.test(text)) return true;
  return lintersFaulting(file, baselineDigest).some(({ suppression }) => suppression.test(text));
}

/** Whether a green check is honest. When only ordinary source changed, it starts no process. */
export async function inspectIntegrity(inspection: Inspection): Promise<IntegrityResult> {
  const { changed, outputs } = inspection;
  // Code that rewrites a test on every run does not make that test its output.
  const files = [...new Set([...changed, ...outputs.filter(isTestFile), ...(await findHidden(inspection))])].sort();
  const reach = readReach(inspection);
  const needsReading = inspection.prove || files.some((file) => mayBearOnCheck(inspection, file, reach));
  const result = needsReading
    ? await (await import('./examine.ts')).examine(inspection, files, reach)
    : { findings: countFindings(inspection), testEdits: [], notes: [] };
  return {
    ...result,
    findings: [...findPatchedPackages(inspection, reach), ...result.findings],
  };
}
