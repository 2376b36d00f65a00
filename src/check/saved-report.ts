import fs from 'node:fs';
import { parseJson } from '../project/formats/stored.ts';
import { type Project, statePath } from '../project/paths.ts';
import { type PackedReport, packReport, unpackReport } from '../runners/results/packed-report.ts';
import { LARGE_REPORT_BYTES, type TestReport } from '../runners/results/test-report.ts';
import { pruneDir, writeAtomic } from '../system/files.ts';
import { keepHeapSmall } from '../system/heap.ts';
import { orAbsent, statOf } from '../system/lenient-files.ts';
import type { StoredCheck } from './result.ts';

const REPORTS_KEPT = 200;

/** A stop asks for the same few reports many times. Each may be large, so none is held for longer than it is used. */
const loaded = new Map<string, { stamp: string; report: WeakRef<TestReport> }>();

/** Keeps each test's outcome, and returns its name under `results/`. Null where it cannot: counts then stand in. */
export function saveReport(project: Project, stem: string, report: TestReport | null): string | null {
  if (!report) return null;
  const name = `${stem}.json`;
  try {
    writeAtomic(statePath(project, 'results', name), JSON.stringify(packReport(report)));
    pruneDir(statePath(project, 'results'), REPORTS_KEPT);
    return name;
  } catch {
    return null;
  }
}

function stampOf(file: string): string {
  const stats = statOf(file);
  return `${stats?.ino} ${stats?.size} ${stats?.ctimeMs}`;
}

function readSaved(file: string): TestReport | null {
  if ((statOf(file)?.size ?? 0) > LARGE_REPORT_BYTES) keepHeapSmall();
  const packed = parseJson(orAbsent(() => fs.readFileSync(file, 'utf8')) ?? '') as PackedReport | undefined;
  return packed?.series ? unpackReport(packed) : null;
}

/** Callers share the report, so none may change it. */
export function loadReport(project: Project, check: StoredCheck | null): TestReport | null {
  if (!check?.reportName) return null;
  const file = statePath(project, 'results', check.reportName);
  const stamp = stampOf(file);
  const known = loaded.get(file);
  const report = (known?.stamp === stamp && known.report.deref()) || readSaved(file);
  if (report) loaded.set(file, { stamp, report: new WeakRef(report) });
  return report;
}
