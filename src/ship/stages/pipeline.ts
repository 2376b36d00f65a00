import { belongsToTests } from '../../modules/test-files.ts';
import type { TestCounts } from '../../output/counts.ts';
import { sanitize } from '../../output/sanitize.ts';
import { brief, describeCounts, plural } from '../../run/wording.ts';
import type { Plan } from '../plan.ts';
import { nameFiles, pathsOf, type TextChange } from '../repo/diff.ts';
import { fromProjectRoot, type Workspace } from '../repo/workspace.ts';
import { findSyntaxErrors } from '../syntax/syntax.ts';
import { healthProbes } from './health.ts';
import { type Probe, testProbe, verificationProbe } from './probes.ts';
import { describeRuntimeError, newErrors, type RuntimeError } from './runtime-errors.ts';
import { findNewSecrets } from './secrets.ts';
import { liveSite, type Site, withCheckout } from './site.ts';

const MAX_LISTED = 20;
const ERROR_CHARS = 500;

export interface Candidate {
  plan: Plan;
  /** The commit before the change. */
  base: string;
  texts: TextChange[];
}

export interface StageReport {
  /** Empty when every stage passed. */
  errors: string[];
  syntaxError?: string;
  runtimeErrors: number;
  /** From the verification command. */
  counts: TestCounts | null;
}

const CLEAN: StageReport = { errors: [], runtimeErrors: 0, counts: null };

export function sayStage({ say }: Workspace, stage: string, passed: boolean, detail: string): void {
  say(`  ${passed ? 'ok  ' : 'FAIL'}  ${stage.padEnd(12)}  ${detail}`.trimEnd());
}

/** The first few, each safe to show. */
function listed(errors: string[]): string[] {
  const shown = errors.slice(0, MAX_LISTED).map((text) => brief(sanitize(text), ERROR_CHARS));
  return errors.length > MAX_LISTED ? [...shown, `and ${errors.length - MAX_LISTED} more`] : shown;
}

async function checkSyntax(workspace: Workspace, { plan, texts }: Candidate): Promise<StageReport | null> {
  const { errors, unchecked } = await findSyntaxErrors(texts, plan.shell);
  const note = unchecked.length > 0 ? `; too large, or no parser on PATH: ${nameFiles(unchecked)}` : '';
  sayStage(workspace, 'syntax', errors.length === 0, plural(texts.length, 'file') + note);
  if (errors.length === 0) return null;
  const shown = listed(errors.map((error) => `Syntax error in ${error}`));
  return { ...CLEAN, errors: shown, syntaxError: shown[0] };
}

export function checkSecrets(workspace: Workspace, texts: TextChange[]): string[] {
  const secrets = findNewSecrets(workspace.top, texts);
  if (secrets.length > 0) sayStage(workspace, 'secrets', false, `${secrets.length} found`);
  return listed(secrets);
}

/** HEAD is checked out only once there is an error to compare. */
async function errorsNotInBase(
  workspace: Workspace,
  { plan, base }: Candidate,
  probe: Probe,
  errors: RuntimeError[],
): Promise<RuntimeError[]> {
  if (errors.length === 0) return [];
  const known = await withCheckout(workspace, plan, { commit: base, role: 'base' }, (site) => probe.run(site));
  return newErrors(errors, known.runtimeErrors);
}

async function runProbes(
  workspace: Workspace,
  candidate: Candidate,
  site: Site,
  tests: Plan['moduleTests'],
): Promise<StageReport> {
  const { plan, texts } = candidate;
  const testsChanged = texts.some(({ path }) => belongsToTests(fromProjectRoot(workspace, path)));
  const probes = [
    ...tests.map((test) => testProbe(plan, test)),
    ...healthProbes(plan, { top: workspace.top, files: pathsOf(texts) }),
    ...(plan.check ? [verificationProbe(plan.check, testsChanged)] : []),
  ];
  let counts: TestCounts | null = null;
  for (const probe of probes) {
    const { failure, ...outcome } = await probe.run(site);
    const fresh = await errorsNotInBase(workspace, candidate, probe, outcome.runtimeErrors);
    const passed = !failure && fresh.length === 0;
    const label = brief(sanitize(probe.label), 100);
    sayStage(workspace, probe.stage, passed, outcome.counts ? `${label} (${describeCounts(outcome.counts)})` : label);
    if (probe.stage === 'verification') counts = outcome.counts ?? null;
    if (passed) continue;
    const errors = [...listed(fresh.map(describeRuntimeError)), ...(failure ? [sanitize(failure)] : [])];
    return { errors, runtimeErrors: fresh.length, counts };
  }
  return { ...CLEAN, counts };
}

/** The stages before the commit, in the working tree. The first failure ends them. */
export async function checkWorkingTree(workspace: Workspace, candidate: Candidate): Promise<StageReport> {
  const secrets = checkSecrets(workspace, candidate.texts);
  if (secrets.length > 0) return { ...CLEAN, errors: secrets };
  const { moduleTests, extraTests } = candidate.plan;
  const broken = await checkSyntax(workspace, candidate);
  return broken ?? runProbes(workspace, candidate, liveSite(workspace), [...moduleTests, ...extraTests]);
}

/** What was really committed, in a clean checkout. Module tests stand in for a missing verification command. */
export async function checkCommit(workspace: Workspace, candidate: Candidate, commit: string): Promise<StageReport> {
  const { plan } = candidate;
  const broken = await checkSyntax(workspace, candidate);
  if (broken) return broken;
  return withCheckout(workspace, plan, { commit, role: 'commit' }, async (site) => {
    if (plan.prepare) sayStage(workspace, 'prepare', !site.unprepared, sanitize(plan.prepare));
    if (site.unprepared) return { ...CLEAN, errors: [sanitize(site.unprepared)] };
    return runProbes(workspace, candidate, site, plan.check ? [] : plan.moduleTests);
  });
}
