import { runTrial } from '../../check/copy/trial.ts';
import { workingVersion } from '../../checkout/versions.ts';
import { readWorkingTree } from '../select/select-files.ts';
import type { Plan } from '../ship-checks.ts';
import type { Workspace } from '../workspace.ts';
import type { Outcome, Probe } from './probes.ts';
import { newErrors, type RuntimeError } from './runtime-errors.ts';
import { copySource, prepareCopy, unbuiltContents } from './ship-site.ts';

export interface ComparedErrors {
  /** Those that the commit before the change does not raise. */
  fresh: RuntimeError[];
  /** Why that commit could not be asked. */
  uncompared?: string;
}

/** That commit is copied only once there is an error to compare. Build output would bring the change along. */
export async function compareWithBase(
  workspace: Workspace,
  { plan, base }: { plan: Plan; base: string },
  probe: Probe,
  { failure, runtimeErrors }: Outcome,
): Promise<ComparedErrors> {
  if (runtimeErrors.length === 0) return { fresh: [] };
  const trial = await runTrial<Outcome>(copySource(workspace, plan), {
    subject: { commit: base },
    control: failure ? null : workingVersion(readWorkingTree(workspace)),
    contents: unbuiltContents(plan),
    async run(site, role) {
      const unprepared = await prepareCopy(plan, site);
      if (unprepared) return { failure: unprepared, runtimeErrors: [] };
      return probe.run({ ...site, role: role === 'subject' ? 'base' : 'commit' });
    },
    failureOf: (outcome) => outcome.failure?.split('\n', 1)[0] ?? null,
  });
  if (trial.kind !== 'inconclusive') return { fresh: newErrors(runtimeErrors, trial.outcome.runtimeErrors) };
  return failure ? { fresh: newErrors(runtimeErrors, []) } : { fresh: [], uncompared: trial.why };
}
