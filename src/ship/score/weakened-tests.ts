import type { Tree } from '../../git/tree.ts';
import { inspectOnce } from '../../integrity/inspect-once.ts';
import { sanitize } from '../../output/sanitize.ts';
import { describeFinding } from '../../run/report/wording.ts';
import type { Run } from '../../run/schema.ts';
import { endedInPass } from '../../run/states.ts';
import { standingWaiver } from '../../run/waiver.ts';
import { failuresOf, idOf, type TestReport } from '../../runners/results/test-report.ts';
import { withScratch } from '../../system/scratch.ts';
import { type ShipChecks, specFor } from '../ship-checks.ts';
import type { Workspace } from '../workspace.ts';

/** Signs that the change weakens the tests of HEAD, and what the run's own gate found and nobody waived. */
export async function findWeakenedTests(
  { project }: Workspace,
  checks: ShipChecks,
  tree: Tree,
  changed: string[],
  run: Run | null,
  report: TestReport | null = null,
): Promise<string[]> {
  const check = checks.check ?? (checks.moduleTests[0] && specFor(checks, checks.moduleTests[0].command));
  if (!check) return [];
  const { findings } = await withScratch((dir) =>
    inspectOnce(
      {
        project,
        snapshot: { dir, tree: { ...tree, files: {} } },
        tree,
        changed,
        outputs: run?.outputs ?? [],
        allowTestChanges: run ? standingWaiver(run) : [],
        goal: run?.goal,
        tasks: run?.tasks,
        prove: false,
        baselineCounts: null,
        baselineReport: null,
        report,
        // Verification has accepted whatever failed.
        tolerated: failuresOf(report).map(idOf),
        counts: null,
        check,
        retries: checks.retries,
      },
      { anyContext: true },
    ),
  );
  // The findings that a verified run still has are those that a person waived.
  const earlier = run?.findings ?? [];
  const isWaived = ({ file, message }: Run['findings'][number]): boolean =>
    earlier.some((waived) => waived.file === file && waived.message === message);
  const standing = run && endedInPass(run) ? findings.filter((found) => !isWaived(found)) : [...findings, ...earlier];
  return [...new Set(standing.map(describeFinding))].map((text) => sanitize(text));
}
