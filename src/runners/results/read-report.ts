import fs from 'node:fs';
import path from 'node:path';
import readline from 'node:readline';
import * as z from 'zod/mini';
import { flag, number, text } from '../../project/formats/fields.ts';
import { parseJson } from '../../project/formats/stored.ts';
import { listDir } from '../../system/files.ts';
import { keepHeapSmall } from '../../system/heap.ts';
import { ROWS_SUFFIX, type Row } from './adapter.ts';
import { LARGE_REPORT_BYTES, type TestReport } from './test-report.ts';

const rowSchema: z.ZodMiniType<Row> = z.discriminatedUnion('row', [
  z.object({ row: z.literal('start'), runner: text, canSelect: flag }),
  z.object({
    row: z.literal('test'),
    file: text,
    name: text,
    outcome: z.enum(['passed', 'failed', 'skipped']),
    line: z.optional(number),
    message: z.optional(text),
  }),
  z.object({ row: z.literal('end'), isClean: flag }),
]);

/** The rows of one start of a runner. Null stands for one that cannot be read. */
type Rows = AsyncIterable<Row | null> | Iterable<Row | null>;

async function* readRows(file: string): AsyncGenerator<Row | null> {
  for await (const line of readline.createInterface({ input: fs.createReadStream(file) })) {
    yield rowSchema.safeParse(parseJson(line)).data ?? null;
  }
}

export function writtenRows(folder: string): Rows[] {
  const names = listDir(folder).filter((name) => name.endsWith(ROWS_SUFFIX));
  const files = names.sort().map((name) => path.join(folder, name));
  if (files.reduce((bytes, file) => bytes + fs.statSync(file).size, 0) > LARGE_REPORT_BYTES) keepHeapSmall();
  return files.map(readRows);
}

/** Adds to `earlier`, if there is one. Null if no runner reported. */
export async function readReport(starts: Rows[], earlier: TestReport | null = null): Promise<TestReport | null> {
  if (starts.length === 0) return earlier;
  const report: TestReport = earlier ?? { runners: [], tests: [], isComplete: true, canSelect: true };
  for (const rows of starts) {
    let hasStarted = false;
    let file = '';
    let last: Row | null = null;
    for await (last of rows) {
      if (last === null) report.isComplete = false;
      else if (last.row === 'test') {
        const { name, outcome, line, message } = last;
        // Neighbours share one copy of their file's name.
        if (last.file !== file) file = last.file;
        report.tests.push(outcome === 'failed' ? { file, name, outcome, line, message } : { file, name, outcome });
      } else if (last.row === 'start') {
        hasStarted = true;
        report.canSelect &&= last.canSelect;
        if (!report.runners.includes(last.runner)) report.runners.push(last.runner);
      }
    }
    report.isComplete &&= hasStarted && last?.row === 'end' && last.isClean;
    report.canSelect &&= hasStarted;
  }
  return report;
}
