import type { Project } from '../../project/paths.ts';
import { type PackedReport, packReport, unpackReport } from '../../runners/results/packed-report.ts';
import { inTurn } from '../queue.ts';
import { type CheckResult, passedByToleration } from '../result.ts';
import type { Site, SiteOptions } from '../site.ts';
import type { CheckSpec } from '../spec.ts';
import { mayBeStale } from '../stale-tasks.ts';
import { type Question, recall, remember } from './remember.ts';

/** The working tree, and the files that its check is known to write. */
export interface Home {
  project: Project;
  outputs: string[];
}

function isWholePass(result: CheckResult, { tests = {} }: SiteOptions): boolean {
  return result.passed || passedByToleration(result, tests);
}

function questionOf(home: Home, check: CheckSpec): Question {
  return { ...home, check, about: 'pass' };
}

type KeptResult = Omit<CheckResult, 'report'> & { report: PackedReport | null };

const pack = ({ report, ...rest }: CheckResult): KeptResult => ({ ...rest, report: report && packReport(report) });
const unpack = ({ report, ...rest }: KeptResult): CheckResult => ({ ...rest, report: report && unpackReport(report) });

/** A pass of the whole check that still holds, with no failures but those that `options` tolerates. */
export function recallPass(home: Home, spec: CheckSpec, options: SiteOptions): CheckResult | undefined {
  const fits = (kept: KeptResult): boolean =>
    (kept.passed || isWholePass(unpack(kept), options)) &&
    kept.durationMs <= spec.timeoutMs &&
    !mayBeStale(kept.replayed, spec.cwd, options.changed);
  const kept = recall(questionOf(home, spec), fits);
  return kept && { ...unpack(kept), reused: true };
}

/** Makes the live site run no whole check whose pass still holds. */
export function reusingSite(live: Site, home: Home): Site {
  const run: Site['run'] = async (spec, options = {}) => {
    if (options.tests?.only) return live.run(spec, options);
    const keep = (result: CheckResult): unknown => (isWholePass(result, options) ? pack(result) : null);
    const runAnew = (): Promise<CheckResult> => remember(questionOf(home, spec), () => live.run(spec, options), keep);
    // The check that this one waited for may have been the same.
    const afterWait = async (hasWaited: boolean): Promise<CheckResult> =>
      (hasWaited ? recallPass(home, spec, options) : undefined) ?? runAnew();
    return recallPass(home, spec, options) ?? inTurn(spec, options.signal, afterWait);
  };
  return { ...live, run };
}
