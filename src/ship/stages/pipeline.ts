import { describeRuntimeError } from '../../check/errors/runtime-errors.ts';
import { pathsOf, type TextChange } from '../../git/diff.ts';
import { belongsToTests } from '../../languages/file-kinds.ts';
import { sanitize } from '../../output/sanitize.ts';
import { tolerationOf } from '../../run/known-failures.ts';
import { brief, describeCounts, firstFew, nameFiles, plural } from '../../run/report/wording.ts';
import type { TestCounts } from '../../runners/counting/test-counts.ts';
import type { TestReport, TestRequest } from '../../runners/results/test-report.ts';
import { type ShipChecks, verificationSpecs } from '../ship-checks.ts';
import { findSyntaxErrors } from '../syntax/syntax.ts';
import { fromProjectRoot, type Workspace } from '../workspace.ts';
import { compareWithBase } from './base-errors.ts';
import { healthProbes } from './health.ts';
import { testProbe, verificationProbe } from './probes.ts';
import { findNewSecrets } from './secrets.ts';
import { type ShipSite, workingTreeSite } from './ship-site.ts';

const MAX_LISTED = 20;
const ERROR_CHARS = 500;

export interface Candidate {
  checks: ShipChecks;
  /** The commit before the change. */
  base: string;
  texts: TextChange[];
  /** The test files to run, of each verification command that can select. */
  only?: string[];
}

export interface StageReport {
  /** Empty when every stage passed. */
  errors: string[];
  syntaxError?: string;
  runtimeErrors: number;
  /** What the stages could not settle, and a person must. */
  holds?: string[];
  /** From the verification command. */
  counts: TestCounts | null;
  tests?: TestReport | null;
  /** The verification commands that can select tests. */
  selectable?: string[];
}

const CLEAN: StageReport = { errors: [], runtimeErrors: 0, counts: null };

export function sayStage({ say }: Workspace, stage: string, passed: boolean, detail: string): void {
  say(`  ${passed ? 'ok  ' : 'FAIL'}  ${stage.padEnd(12)}  ${detail}`.trimEnd());
}

/** The first few, each safe to show. */
function listed(errors: string[]): string[] {
  return firstFew(errors, MAX_LISTED).map((text) => brief(sanitize(text), ERROR_CHARS));
}

export async function checkSyntax(workspace: Workspace, { checks, texts }: Candidate): Promise<StageReport | null> {
  const { errors, parsed, unchecked } = await findSyntaxErrors(texts, checks.shell);
  if (errors.length > 0 || parsed > 0)
    sayStage(workspace, 'syntax', errors.length === 0, plural(parsed || texts.length, 'file'));
  if (unchecked.length > 0) workspace.say(`  skip  syntax        no parser, or too large: ${nameFiles(unchecked)}`);
  if (errors.length === 0) return null;
  const shown = listed(errors.map((error) => `Syntax error in ${error}`));
  return { ...CLEAN, errors: shown, syntaxError: shown[0] };
}

export function checkSecrets(workspace: Workspace, texts: TextChange[]): string[] {
  const secrets = findNewSecrets(workspace.top, texts);
  if (secrets.length > 0) sayStage(workspace, 'secrets', false, `${secrets.length} found`);
  return listed(secrets);
}

export async function runProbes(
  workspace: Workspace,
  candidate: Candidate,
  site: ShipSite,
  tests: ShipChecks['moduleTests'],
): Promise<StageReport> {
  const { checks, texts, only } = candidate;
  const { project } = workspace;
  const known = (checks.toleration && tolerationOf(project, checks.toleration)) ?? {};
  const testsChanged = texts.some(({ path }) => belongsToTests(fromProjectRoot(workspace, path)));
  const verification = { home: { project, outputs: checks.outputs }, retries: checks.retries, testsChanged };
  const requestFor = (command: string): TestRequest =>
    checks.selectable.includes(command) ? { ...known, only } : known;
  const probes = [
    ...tests.map((test) => testProbe(checks, test, known)),
    ...healthProbes(checks, { top: workspace.top, files: pathsOf(texts) }),
    ...verificationSpecs(checks).map((check) =>
      verificationProbe(check, { ...verification, tests: requestFor(check.command) }),
    ),
  ];
  let verified: Pick<StageReport, 'counts' | 'tests'> = { counts: null };
  const selectable: string[] = [];
  const holds = new Set<string>();
  for (const probe of probes) {
    const outcome = await probe.run(site);
    const { failure } = outcome;
    const { fresh, uncompared } = await compareWithBase(workspace, candidate, probe, outcome);
    if (uncompared) holds.add(sanitize(`its runtime errors could not be compared with HEAD's: ${uncompared}`));
    const passed = !failure && fresh.length === 0;
    const label = brief(sanitize(probe.label), 100);
    const details = [outcome.counts && describeCounts(outcome.counts), outcome.remark].filter(Boolean).join('; ');
    sayStage(workspace, probe.stage, passed, details ? `${label} (${details})` : label);
    if (probe.stage === 'verification') verified = { counts: outcome.counts ?? null, tests: outcome.tests };
    if (outcome.tests?.canSelect) selectable.push(probe.label);
    if (passed) continue;
    const errors = [...listed(fresh.map(describeRuntimeError)), ...(failure ? [sanitize(failure)] : [])];
    return { errors, runtimeErrors: fresh.length, ...verified };
  }
  return { ...CLEAN, holds: [...holds], ...verified, selectable };
}

/** The stages before the commit, in the working tree. The first failure ends them. */
export async function checkWorkingTree(workspace: Workspace, candidate: Candidate): Promise<StageReport> {
  const secrets = checkSecrets(workspace, candidate.texts);
  if (secrets.length > 0) return { ...CLEAN, errors: secrets };
  const { moduleTests, extraTests } = candidate.checks;
  const broken = await checkSyntax(workspace, candidate);
  return broken ?? runProbes(workspace, candidate, workingTreeSite(workspace), [...moduleTests, ...extraTests]);
}
