import type { Command } from 'commander';
import { dropLesson } from '../../src/learn/lessons/drop.ts';
import { listLessons } from '../../src/learn/lessons/lesson-view.ts';
import { isLoopEnabled } from '../../src/learn/schedule.ts';
import { busHome } from '../../src/project/events/record.ts';
import { findProject } from '../../src/project/paths.ts';
import { plural } from '../../src/run/report/wording.ts';
import { describeLesson } from '../cli/describe-lesson.ts';
import { print, printJson, warn } from '../cli/print.ts';

interface Options {
  drop?: string;
  all?: boolean;
  json?: boolean;
}

export default function (command: Command): void {
  command
    .option('--all', 'list retired lessons too')
    .option('--drop <id>', 'drop a lesson for good: it is never told or learned again')
    .option('--json', 'print {lessons}, or {dropped}')
    .action(async ({ drop, all, json }: Options) => {
      const project = findProject(process.cwd());
      const home = busHome(project);
      if (drop !== undefined) {
        const dropped = await dropLesson(project, home, drop);
        return json ? printJson({ dropped }) : print(`Dropped lesson ${dropped} for good.`);
      }
      const known = listLessons(home, project.root, Date.now());
      const lessons = known.filter(({ status }) => all || status !== 'retired');
      if (json) return printJson({ lessons });
      print(
        lessons.map(describeLesson).join('\n\n') ||
          'No active lessons. A rejection, or a failure seen three times, makes one.',
      );
      if (lessons.length > 0) print('\nDrop one for good with: realcheck lessons --drop ID');
      if (known.length > lessons.length)
        print(`--all also lists ${plural(known.length - lessons.length, 'retired lesson')}.`);
      if (!isLoopEnabled(process.env)) warn('REALCHECK_CLOSED_LOOP is off here, so no agent is told of lessons.');
    });
}
