import { describeRows, readTrail, rowsOfRun, TRAIL_LIMIT } from '../../src/learn/trail.ts';
import { busHome } from '../../src/project/events/record.ts';
import { plural } from '../../src/run/report/wording.ts';
import { findRun } from '../../src/run/select.ts';
import { type Define, type RunOptions, runOption, wholeNumber } from '../cli/options.ts';
import { print, printJson, warn } from '../cli/print.ts';

export const log: Define = (command, here) => {
  command
    .addOption(runOption('only this run, in any worktree'))
    .option('--session <id>', 'only this session, by its id or the short id shown')
    .option(
      '-n, --limit <count>',
      'how many of the newest events',
      wholeNumber(1, TRAIL_LIMIT.max),
      TRAIL_LIMIT.default,
    )
    .action(({ json, run: id, session, limit }: RunOptions & { limit: number }) => {
      const { project = here, run } = id ? findRun(here, id) : {};
      const trail = readTrail(busHome(project), limit, session, run && rowsOfRun(run));
      if (json) return printJson(trail);
      const { events, total, skipped } = trail;
      print(describeRows(events) || (session ? `No events for session ${session}.` : 'No events yet.'));
      if (total > events.length) warn(`These are the last ${events.length} of ${total} events. Use --limit for more.`);
      if (skipped > 0)
        warn(`Skipped ${plural(skipped, 'row')}: torn, or from a newer version (then update realcheck).`);
    });
};
