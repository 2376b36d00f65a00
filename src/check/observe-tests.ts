import fs from 'node:fs';
import path from 'node:path';
import type { Env } from '../project/paths.ts';
import { type AdapterRequest, type AdapterSetup, FOLDER_VARIABLE, REQUEST_FILE } from '../runners/results/adapter.ts';
import { readReport, writtenRows } from '../runners/results/read-report.ts';
import type { TestReport } from '../runners/results/test-report.ts';
import { RUNNERS } from '../runners/runners.ts';
import type { CheckSpec } from './spec.ts';

/** Several runners may share one. */
const ADAPTERS = [...new Set(RUNNERS.flatMap(({ adapter }) => adapter ?? []))];

async function collect(setup: AdapterSetup, startedAt: number): Promise<TestReport | null> {
  const collected = await Promise.all(ADAPTERS.map((adapter) => adapter.collect?.(setup, startedAt) ?? []));
  return readReport([...writtenRows(setup.folder), ...collected.flat()]);
}

/** Has `run` start the command under every adapter, and reads what its runners reported. */
export async function observeTests<T>(
  { folder, ...request }: AdapterRequest & { folder: string },
  { command, cwd, reportGlob }: CheckSpec,
  env: Env,
  run: (env: Env) => Promise<T>,
): Promise<[T, TestReport | null]> {
  const setup = { ...request, folder, command, cwd, reportGlob };
  fs.writeFileSync(path.join(folder, REQUEST_FILE), JSON.stringify(request));
  const named: Env = { ...env, [FOLDER_VARIABLE]: folder };
  const startedAt = Date.now();
  const outcome = await run(ADAPTERS.reduce((own, adapter) => adapter.attach?.(own, setup) ?? own, named));
  // Without a report the exit code and the digest still stand.
  return [outcome, await collect(setup, startedAt).catch(() => null)];
}
