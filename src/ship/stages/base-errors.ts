import { runTrial } from '../../check/copy/trial.ts';
import { newErrors, type RuntimeError } from '../../check/errors/runtime-errors.ts';
import { workingVersion } from '../../checkout/overlay.ts';
import { readWorkingTree } from '../select/select-files.ts';
import type { ShipChecks } from '../ship-checks.ts';
import type { Workspace } from '../workspace.ts';
import type { Probe, ProbeResult } from './probes.ts';
import { copySource, prepareCopy, unbuiltContents } from './ship-site.ts';

export interface ComparedErrors {
  /** Those that the commit before the change does not raise. */
  fresh: RuntimeError[];
  /** Why that commit could not be asked. */
  uncompared?: string;
}

/** Runs the probe on the commit before the change too, without build output, which would hold the change. */
export async function compareWithBase(
  workspace: Workspace,
  { checks, base }: { checks: ShipChecks; base: string },
  probe: Probe,
  { failure, runtimeErrors }: ProbeResult,
): Promise<ComparedErrors> {
  if (runtimeErrors.length === 0) return { fresh: [] };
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
