import fs from 'node:fs';
import path from 'node:path';
import { readOriginal, type Snapshot } from '../../git/snapshot.ts';
import { readTestFile, type TestCase } from '../../languages/reading/test-cases.ts';
import type { Run } from '../../run/schema.ts';
import type { TestId } from '../../runners/results/test-report.ts';
import { decodeText, unlessMissing } from '../../system/files.ts';

type Finding = Run['findings'][number];

function findingFor({ file, name }: TestId, line = 0): Finding {
  const what = name ? `the test ${JSON.stringify(name)}` : 'this test file';
  const message = `${what} is new or changed, and flaky: it failed and then passed on the same files`;
  return { kind: 'flaky-test', file, line, message };
}

type Bytes = Buffer | null | undefined;

function casesIn(file: string, bytes: Bytes): TestCase[] {
  return (bytes && readTestFile(file, decodeText(bytes), true)?.tests) || [];
}

/** The cases in a version of its file that bear a test's name. */
export function casesNamed({ file, name }: TestId, bytes: Bytes): TestCase[] {
  const parts = new Set(name.split(/ > |::|[/[]/));
  return casesIn(file, bytes).filter(
    (each) => parts.has(each.name) || name.endsWith(` > ${each.name}`) || name === each.name,
  );
}

/** The cases that may be this test. All of the file's, where its name is computed. */
function casesOf(test: TestId, bytes: Bytes): TestCase[] {
  const named = casesNamed(test, bytes);
  return named.length > 0 ? named : casesIn(test.file, bytes);
}

/** A finding for each flaky test that the run added or changed. */
export function flakyFindings(flaky: TestId[], snapshot: Snapshot, changed: string[]): Finding[] {
  return flaky.flatMap((test) => {
    if (!changed.includes(test.file)) return [];
    const original = new Set(casesOf(test, readOriginal(snapshot, test.file)).map(({ body }) => body));
    const now = unlessMissing(() => fs.readFileSync(path.join(snapshot.tree.top, test.file)));
    const edited = casesOf(test, now).find(({ body }) => !original.has(body));
    return edited ? findingFor(test, edited.code.lineAt(edited.start)) : [];
  });
}

/** A flaky test that the agent was told of may have been mended since, so a change gives it a new start. */
export function stillFlaky({ flaky, findings }: Run, moved: boolean): TestId[] {
  const wasTold = (test: TestId): boolean =>
    findings.some(({ file, message }) => file === test.file && message === findingFor(test).message);
  return moved ? flaky.filter((test) => !wasTold(test)) : flaky;
}
