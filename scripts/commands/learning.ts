import { Option } from 'commander';
import { listLessons } from '../../src/learn/lessons/catch-up.ts';
import { dropLesson } from '../../src/learn/lessons/drop.ts';
import type { LessonView } from '../../src/learn/lessons/lesson-view.ts';
import { isLoopEnabled } from '../../src/learn/schedule.ts';
import { type PassReport, runPass } from '../../src/learn/selfimprove.ts';
import { busHome } from '../../src/project/events/record.ts';
import { plural } from '../../src/run/report/wording.ts';
import { DAY, formatDuration } from '../../src/system/duration.ts';
import { type Define, durationMs } from '../cli/options.ts';
import { print, printJson, printResult, warn } from '../cli/print.ts';

const SHOWN = 10;

function describeLesson({ id, status, lastSeenAt, text, suggestedCommand }: LessonView): string {
  const heading = `${id}  ${status}, last seen ${lastSeenAt.slice(0, 16)}Z`;
  return [heading, text, suggestedCommand && `To have it fixed: ${suggestedCommand}`].filter(Boolean).join('\n  ');
}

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

export const selfimprove: Define = (command, project) => {
  command
    .addOption(new Option('--since <duration>', 'how far back to read').argParser(durationMs).default(DAY, '24h'))
    .option('--dry-run', 'report what would be learned, and write nothing')
    .action(async ({ since, dryRun = false, json }: { since: number; dryRun?: boolean; json?: boolean }) => {
      const report = await runPass({ project, home: busHome(project), windowMs: since, dryRun, now: Date.now() });
      if (json) printJson(report);
      else printReport(report, since);
    });
};

export const lessons: Define = (command, project) => {
  command
    .option('--all', 'also list retired lessons, and refusals seen once')
    .option('--drop <id>', 'drop a lesson for good: it is never told or learned again')
    .action(async ({ drop, all, json }: { drop?: string; all?: boolean; json?: boolean }) => {
      const home = busHome(project);
      if (drop !== undefined) {
        const dropped = await dropLesson(project, home, drop);
        return printResult(json, { dropped }, `Dropped lesson ${dropped} for good.`);
      }
      const known = listLessons(home, project.root, Date.now());
      const lessons = known.filter(({ status }) => all || status === 'active' || status === 'recurred');
      if (json) return printJson({ lessons });
      print(
        lessons.map(describeLesson).join('\n\n') ||
          'No active lessons. A failure seen three times makes one, and so does a known failure or a flaky test.',
      );
      if (lessons.length > 0) print('\nDrop one for good with: realcheck lessons --drop ID');
      if (known.length > lessons.length)
        print(`--all also lists ${known.length - lessons.length} that no agent is told.`);
      if (!isLoopEnabled(process.env)) warn('REALCHECK_CLOSED_LOOP is off here, so no agent is told of lessons.');
    });
};
