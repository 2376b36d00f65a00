import fs from 'node:fs';
import path from 'node:path';
import picomatch from 'picomatch';
import { readText } from '../../../system/files.ts';
import { keepHeapSmall } from '../../../system/heap.ts';
import type { AdapterSetup, Row } from '../adapter.ts';
import type { TestResult } from '../test-report.ts';
import { type JunitFile, parseJunit } from './parse.ts';

const MAX_FILE_BYTES = 32 * 1024 * 1024;
/** Later failures get no stack, which bounds the size of the report. */
const DETAILED_FAILURES = 1000;

/** Each report file, with what changes whenever it is written. */
export type Stamps = Map<string, string>;

interface Found {
  before: Stamps;
  after: Stamps;
  /** The command starts Maven or Gradle, so reports are due. */
  namesBuildTool: boolean;
}

const slashed = (file: string): string => file.split(path.sep).join('/');
const wordsOf = (name: string): string => name.replace(/[^\p{L}\p{N}]+/gu, ' ').trim();
const lastPart = (name: string): string => wordsOf(name.split(' > ').at(-1) as string);

function matching(files: string[], { cwd, reportGlob }: AdapterSetup): string[] {
  if (!reportGlob) return files;
  const isMatch = picomatch(path.posix.normalize(reportGlob), { dot: true });
  return files.filter((file) => isMatch(slashed(path.isAbsolute(reportGlob) ? file : path.relative(cwd, file))));
}

function readFile(file: string, detailed: number): JunitFile {
  try {
    if (fs.statSync(file).size <= MAX_FILE_BYTES) return parseJunit(readText(file) ?? '', detailed);
  } catch {
    // A file that cannot be read is as good as one that is cut short.
  }
  return { tests: [], isWhole: false };
}

/** A runner with an adapter of its own may write JUnit XML too, and spells its tests' names a little otherwise there. */
function createRepeatCheck(reported: TestResult[]): (tests: TestResult[]) => boolean {
  const names = new Set(reported.flatMap(({ name }) => [wordsOf(name), lastPart(name)]));
  return (tests) => tests.filter(({ name }) => names.has(lastPart(name))).length > tests.length / 2;
}

/** The rows of the files that the attempt wrote, as one start of a runner. */
export function readReports(setup: AdapterSetup, found: Found, reported: TestResult[]): Row[][] {
  const files = matching([...found.after.keys()], setup);
  const fresh = files.filter((file) => found.before.get(file) !== found.after.get(file));
  const isRepeat = createRepeatCheck(setup.reportGlob ? reported : []);
  const rows: Row[] = [{ row: 'start', runner: 'junit', canSelect: false }];
  // An old file may stand for tests that were up to date, or that a failure kept from running.
  let isClean = fresh.length > 0 && fresh.length === files.length;
  let isNews = fresh.length === 0 && found.namesBuildTool && reported.length > 0;
  if (fresh.length > 0) keepHeapSmall();
  let detailed = DETAILED_FAILURES;
  for (const file of fresh) {
    const { tests, isWhole } = readFile(file, detailed);
    if (isRepeat(tests) || (isWhole && tests.length === 0 && reported.length > 0)) continue;
    isNews = true;
    isClean &&= isWhole;
    for (const test of tests) {
      if (test.outcome === 'failed') detailed--;
      const name = test.file && slashed(path.relative(setup.top, path.resolve(setup.cwd, test.file)));
      rows.push(Object.assign(test, { row: 'test' as const, file: name }));
    }
  }
  rows.push({ row: 'end', isClean });
  return isNews ? [rows] : [];
}
