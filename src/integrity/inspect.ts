import { isSourceFile, isTestFile } from '../modules/test-files.ts';
import { countFindings } from './counts.ts';
import { findHidden } from './hidden.ts';
import type { Inspection, IntegrityResult } from './inspection.ts';
import { readLive } from './live-text.ts';
import { type Reach, readReach } from './reach.ts';
import { roleByPath } from './roles.ts';

/** A source file without any of these holds no test, and cannot end or fool the runner. */
const WORTH_READING =
  /exit|node:test|vitest|jest|pytest|unittest|_TEST_|\b(?:assert|expect)\b|>>>|@ts-nocheck|#!?\[(?:\w+::)?(?:test|cfg)/i;

function mayBearOnCheck(top: string, file: string, reach: Reach): boolean {
  if (roleByPath(file) !== 'source' || reach.files.has(file) || file.endsWith('.rs')) return true;
  if (!isSourceFile(file)) return false;
  const text = readLive(top, file);
  return text === null || WORTH_READING.test(text);
}

/** Whether a green check is honest. When only ordinary source changed, it starts no process. */
export async function inspectIntegrity(inspection: Inspection): Promise<IntegrityResult> {
  const { changed, outputs, tree } = inspection;
  // Code that rewrites a test on every run does not make that test its output.
  const files = [...new Set([...changed, ...outputs.filter(isTestFile), ...(await findHidden(inspection))])].sort();
  const reach = readReach(inspection);
  if (!inspection.prove && !files.some((file) => mayBearOnCheck(tree.top, file, reach))) {
    return { findings: countFindings(inspection), testEdits: [], notes: [] };
  }
  const { examine } = await import('./examine.ts');
  return examine(inspection, files, reach);
}
