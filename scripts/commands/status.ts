import { checksInFlight, describeTicket } from '../../src/check/in-flight.ts';
import { type ListedRun, listRuns } from '../../src/run/list.ts';
import { describeStatus } from '../../src/run/report/status-text.ts';
import { observedRun, runSummary } from '../../src/run/report/summary.ts';
import { isFinal } from '../../src/run/schema.ts';
import { findRun, requireRun } from '../../src/run/select.ts';
import { hooksLastFired } from '../../src/run/sessions.ts';
import { reportPath } from '../../src/run/store.ts';
import { settleDeadline } from '../../src/run/transition.ts';
import { readText } from '../../src/system/files.ts';
import { addRunOptions, type Define, type RunOptions } from '../cli/options.ts';
import { print, printJson, printResult, warn } from '../cli/print.ts';
import { shipsToFinish } from '../cli/ships-to-finish.ts';

async function settled(listed: ListedRun): Promise<ListedRun> {
  return listed.archived ? listed : { ...listed, run: await settleDeadline(listed.project, listed.run) };
}

/** An ended run's report is on disk; that of an unfinished one is made now. */
async function reportOf(listed: ListedRun): Promise<string> {
  const { project, run } = listed;
  const stored = isFinal(run) ? readText(reportPath(project, run)) : null;
  if (stored) return stored;
  const { measureChanges } = await import('../../src/run/report/conclude.ts');
  const { renderReport } = await import('../../src/run/report/report.ts');
  const changes = isFinal(run) ? {} : measureChanges(project, run);
  return renderReport(project, { ...observedRun(run, Date.now()), ...changes });
}

export const status: Define = (command, project) => {
  addRunOptions(command)
    .option('--report', "print a run's one-page report")
    .action(async (options: RunOptions & { report?: boolean }) => {
      const ships = await shipsToFinish(project);
      const shipLines = ships.map(({ problem, fix }) => `${problem} ${fix}`);
      if (options.report) {
        const listed = await settled(requireRun(project, options, process.env));
        const report = await reportOf(listed);
        if (options.json) return printJson({ runs: [runSummary(listed)], shipsToFinish: ships, report });
        return print([report.trimEnd(), ...shipLines].join('\n\n'));
      }
      const { runs, problems } = listRuns(project);
      const summaries = [];
      for (const listed of options.run ? [findRun(project, options.run)] : runs) {
        if (!options.session || listed.run.key === options.session) summaries.push(runSummary(await settled(listed)));
      }
      const lastFired = hooksLastFired(project);
      const tickets = checksInFlight(project);
      const checks = tickets.map(({ command, root, state, since }) => ({
        command,
        root,
        state,
        since: new Date(since).toISOString(),
      }));
      const checkLines = tickets.map((ticket) => `Check in flight: ${describeTicket(ticket)}.`);
      printResult(
        options.json,
        { runs: summaries, checksInFlight: checks, shipsToFinish: ships, hooksLastFired: lastFired, problems },
        [...shipLines, ...checkLines, describeStatus(summaries, lastFired, Date.now())].join('\n\n'),
      );
      for (const problem of problems) warn(`realcheck: ${problem}`);
      if (problems.length > 0) process.exitCode = 2;
    });
};
