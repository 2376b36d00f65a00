import type { CheckSpec } from '../../check/spec.ts';
import type { Preview } from '../../git/index-file.ts';
import { countTestCases } from '../../languages/reading/test-cases.ts';
import { countModuleTests } from '../../modules/coverage.ts';
import { listFiles, type Module, mapModules, touchedModules } from '../../modules/modules.ts';
import type { Config } from '../../project/config/schema.ts';
import { NO_TEST_PROGRAM } from '../../runners/no-test-programs.ts';
import { simpleCommands } from '../../shell/simple-commands.ts';
import type { ShipChecks } from '../ship-checks.ts';
import type { Shipment } from '../shipment.ts';
import type { StageReport } from '../stages/pipeline.ts';
import { ranNoTest } from '../stages/probes.ts';
import { fromProjectRoot, type Workspace } from '../workspace.ts';
import { chooseAction, leastAutomatic, score } from './score.ts';

export interface Touched {
  modules: Module[];
  /** Those that no test is configured for, lies in or reaches. */
  unreached: Module[];
}

/** Only what the commit would hold counts: a test that is left out of it protects nothing. */
export function findTouched(workspace: Workspace, config: Config, { deltas }: Preview): Touched {
  const { root } = workspace.project;
  const changed = deltas.map(({ path, to }) => ({ file: fromProjectRoot(workspace, path), exists: to !== null }));
  const files = new Set(listFiles(root));
  for (const { file, exists } of changed) {
    if (exists) files.add(file);
    else files.delete(file);
  }
  const map = mapModules(root, config, [...files]);
  const names = changed.map(({ file }) => file);
  const modules = touchedModules(map, names);
  const counts = countModuleTests(map, modules, 1);
  return { modules, unreached: modules.filter((module) => counts.get(module) === 0) };
}

/** A net count, so that moving tests adds none. */
function countNewTests({ texts }: Preview): number {
  let added = 0;
  for (const { path, before, after } of texts) {
    added += countTestCases(path, after ?? '') - countTestCases(path, before ?? '');
  }
  return Math.max(0, added);
}

function runsNoTests(command: string): boolean {
  return simpleCommands(command).every(({ words, readsPipe }) => readsPipe || NO_TEST_PROGRAM.test(words.join(' ')));
}

export interface ChangeFacts {
  preview: Preview;
  changedLines: number;
  checks: ShipChecks;
  touched: Touched;
  report: StageReport;
  /** Reasons to doubt the change, such as a weakened test. */
  findings: string[];
  /** A test fails without the change, so it has a regression test even where no import shows one. */
  proven: boolean;
}

export type Assessment = Pick<Shipment, 'decision' | 'confidence' | 'factors' | 'holds' | 'modules'>;

export function assess(
  config: Config,
  { preview, changedLines, checks, touched, report, findings, proven }: ChangeFacts,
): Assessment {
  const { threshold } = config.ship;
  const namesOf = (modules: Module[]): string[] => modules.map(({ name }) => name);
  // The tests that reach a module are run by the verification command, and count only if it ran some.
  const isNoSuite = ({ command }: CheckSpec): boolean =>
    !report.counts && command !== config.verification.command && runsNoTests(command);
  const suiteRan = checks.check !== null && !ranNoTest(report.counts) && !isNoSuite(checks.check);
  const unreached = proven ? [] : touched.unreached;
  const untested = suiteRan ? unreached : touched.modules.filter(({ tests }) => tests.length === 0);
  const { confidence, factors } = score({
    changedLines,
    untestedModules: namesOf(untested),
    criticalModules: namesOf(touched.modules.filter(({ critical }) => critical)),
    runtimeErrors: report.runtimeErrors,
    newTests: countNewTests(preview) + checks.extraTests.length,
  });
  const noTestRan = checks.check ? 'the verification command ran no test' : 'no test ran: set verification.command';
  const holds = [
    ...(suiteRan || checks.moduleTests.length > 0 ? [] : [noTestRan]),
    ...(untested.length > 0 ? ['a touched module has no regression tests'] : []),
    ...findings,
    ...(report.holds ?? []),
    ...(confidence < leastAutomatic(threshold) ? [`the score is under ${leastAutomatic(threshold)}`] : []),
  ];
  const stagesPassed = report.errors.length === 0;
  const decision = chooseAction({ confidence, threshold, stagesPassed, held: holds.length > 0 });
  return { decision, confidence, factors, holds: stagesPassed ? holds : [], modules: namesOf(touched.modules) };
}
