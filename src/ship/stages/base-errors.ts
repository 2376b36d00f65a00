import { runTrial } from '../../check/copy/trial.ts';
import { newErrors, type RuntimeError } from '../../check/errors/runtime-errors.ts';
import { recall, remember } from '../../check/reuse/remember.ts';
import { workingVersion } from '../../checkout/overlay.ts';
import { readWorkingTree } from '../select/select-files.ts';
import type { ShipChecks } from '../ship-checks.ts';
import type { Workspace } from '../workspace.ts';
import type { Probe, ProbeResult } from './probes.ts';
import { copySource, prepareCopy, unbuiltContents } from './ship-site.ts';

interface Change {
  checks: ShipChecks;
  base: string;
}

export interface ComparedErrors {
  /** Those that the commit before the change does not raise. */
  fresh: RuntimeError[];
  /** Why that commit could not be asked. */
  uncompared?: string;
}

/** Runs the probe on the commit before the change too, without build output, which would hold the change. */
async function askBase(
  workspace: Workspace,
  { checks, base }: Change,
  probe: Probe,
  { failure, runtimeErrors }: ProbeResult,
): Promise<ComparedErrors> {
  const trial = await runTrial<ProbeResult>(copySource(workspace, checks), {
    subject: { commit: base },
    control: failure ? null : workingVersion(readWorkingTree(workspace)),
    contents: unbuiltContents(checks),
    async run(site, role) {
      const unprepared = await prepareCopy(checks, site);
      if (unprepared) return { failure: unprepared, runtimeErrors: [] };
      return probe.run({ ...site, role: role === 'subject' ? 'base' : 'commit' });
    },
    failureOf: (outcome) => outcome.failure?.split('\n', 1)[0] ?? null,
  });
  if (trial.kind !== 'inconclusive') return { fresh: newErrors(runtimeErrors, trial.outcome.runtimeErrors) };
  return failure ? { fresh: newErrors(runtimeErrors, []) } : { fresh: [], uncompared: trial.why };
}

/** Which of a probe's errors are new. For a suite that logs the same ones as last time, the base is not run again. */
export async function compareWithBase(
  workspace: Workspace,
  change: Change,
  probe: Probe,
  outcome: ProbeResult,
): Promise<ComparedErrors> {
  const { check, outputs, prepare } = change.checks;
  if (outcome.runtimeErrors.length === 0) return { fresh: [] };
  const ask = (): Promise<ComparedErrors> => askBase(workspace, change, probe, outcome);
  if (!check || probe.stage !== 'verification') return ask();
  const about = [change.base, prepare, probe.label, outcome.runtimeErrors];
  const question = { project: workspace.project, check, outputs, about };
  return (
    recall<ComparedErrors>(question) ?? remember(question, ask, (compared) => (compared.uncompared ? null : compared))
  );
}
