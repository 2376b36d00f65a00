import { type Command, Option } from 'commander';
import { type PassReport, selfimprove } from '../../src/learn/selfimprove.ts';
import { busHome } from '../../src/project/events/record.ts';
import { findProject } from '../../src/project/paths.ts';
import { plural } from '../../src/run/report/wording.ts';
import { DAY, formatDuration } from '../../src/system/duration.ts';
import { describeLesson } from '../cli/describe-lesson.ts';
import { durationMs } from '../cli/options.ts';
import { print, printJson } from '../cli/print.ts';

const SHOWN = 10;

function printReport(report: PassReport, windowMs: number): void {
  const { signals, lessons, retired, recurred } = report;
  const skipped = report.skipped > 0 ? `, and skipped ${plural(report.skipped, 'torn or unknown row')}` : '';
  print(`Read ${plural(report.events, 'event')} of the last ${formatDuration(windowMs)}${skipped}.`);
  print(
    `Found ${plural(report.failures, 'failed call')} and ${plural(report.rejections, 'rejection')}, in ${plural(report.clusters, 'cluster')}.`,
  );
  const added = `${plural(signals.length, 'signal')} and ${plural(lessons.length, 'lesson')}`;
  print(
    `${report.dryRun ? 'Dry run: would add' : 'Added'} ${added}; ${retired.length} retired, ${recurred.length} recurred.`,
  );
  for (const signal of signals.slice(0, SHOWN)) print(`\n${describeLesson(signal)}`);
  if (signals.length > SHOWN) print(`\nAnd ${signals.length - SHOWN} more; --json lists them.`);
}

export default function (command: Command): void {
  command
    .addOption(new Option('--since <duration>', 'how far back to read').argParser(durationMs).default(DAY, '24h'))
    .option('--dry-run', 'report what would be learned, and write nothing')
    .option('--json', 'print the report as JSON')
    .action(async ({ since, dryRun = false, json }: { since: number; dryRun?: boolean; json?: boolean }) => {
      const project = findProject(process.cwd());
      const report = await selfimprove({ project, home: busHome(project), windowMs: since, dryRun, now: Date.now() });
      if (json) printJson(report);
      else printReport(report, since);
    });
}
