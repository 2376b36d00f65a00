import fs from 'node:fs';
import path from 'node:path';
import type { Env } from '../project/paths.ts';
import {
  type AdapterRequest,
  type AdapterSetup,
  FOLDER_VARIABLE,
  REQUEST_FILE,
  VARIABLES_FILE,
} from '../runners/results/adapter.ts';
import { readReport, writtenRows } from '../runners/results/read-report.ts';
import type { TestReport } from '../runners/results/test-report.ts';
import { RUNNERS } from '../runners/runners.ts';
import { recordsPass } from './records-pass.ts';
import type { CheckSpec } from './spec.ts';

/** Several runners may share one. */
const ADAPTERS = [...new Set(RUNNERS.flatMap(({ adapter }) => adapter ?? []))];

async function collect(setup: AdapterSetup, startedAt: number): Promise<TestReport | null> {
  const collected = await Promise.all(ADAPTERS.map((adapter) => adapter.collect?.(setup, startedAt) ?? []));
  const report = await readReport([...writtenRows(setup.folder), ...collected.flat()]);
  const added = await Promise.all(ADAPTERS.map((adapter) => adapter.supplement?.(setup, report?.tests ?? []) ?? []));
  return readReport(added.flat(), report);
}

/** An adapter puts its text before or after a variable's own. */
function additions(before: Env, after: Env): object {
  const entries = Object.entries(after).flatMap(([name, value = '']) => {
    const own = before[name] ?? '';
    const text = value.endsWith(own) ? value.slice(0, value.length - own.length) : value.slice(own.length);
    return text ? [[name, { text, wasSet: before[name] !== undefined }]] : [];
  });
  return Object.fromEntries(entries);
}

/** Has `run` start the command under every adapter, and reads what its runners reported. */
export async function observeTests<T>(
  { folder, ...asked }: AdapterRequest & { folder: string },
  spec: CheckSpec,
  env: Env,
  run: (env: Env) => Promise<T>,
): Promise<[T, TestReport | null]> {
  const { command, cwd, reportGlob } = spec;
  const takesRequests = !recordsPass(spec);
  const request = takesRequests ? asked : { top: asked.top };
  const setup = { ...request, folder, command, cwd, reportGlob };
  fs.writeFileSync(path.join(folder, REQUEST_FILE), JSON.stringify(request));
  const named: Env = { ...env, [FOLDER_VARIABLE]: folder };
  const observed = ADAPTERS.reduce((own, adapter) => adapter.attach?.(own, setup) ?? own, named);
  fs.writeFileSync(path.join(folder, VARIABLES_FILE), JSON.stringify(additions(env, observed)));
  const startedAt = Date.now();
  const outcome = await run(observed);
  // Without a report the exit code and the digest still stand.
  const report = await collect(setup, startedAt).catch(() => null);
  return [outcome, report && { ...report, canSelect: report.canSelect && takesRequests }];
}
