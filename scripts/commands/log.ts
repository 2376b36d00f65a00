import type { Command } from 'commander';
import {
  describeRow,
  readTrail,
  repeatsEnvelope,
  rowsOfRun,
  SHORT_ID,
  TRAIL_LIMIT,
  type Trail,
} from '../../src/learn/trail.ts';
import { clean } from '../../src/output/clean.ts';
import type { BusRow } from '../../src/project/events/read.ts';
import { busHome } from '../../src/project/events/record.ts';
import { findProject } from '../../src/project/paths.ts';
import { brief, plural } from '../../src/run/report/wording.ts';
import { findRun } from '../../src/run/select.ts';
import { runOption, wholeNumber } from '../cli/options.ts';
import { print, printJson, warn } from '../cli/print.ts';

interface Options {
  json?: boolean;
  run?: string;
  session?: string;
  limit: number;
}

function lineOf(row: BusRow): string {
  const time = new Date(row.at).toISOString().replace(/\.\d+/, '');
  const session = brief(clean(typeof row.sessionId === 'string' ? row.sessionId : '-'), 200).slice(0, SHORT_ID);
  return `${time}  ${session.padEnd(SHORT_ID)}  ${brief(clean(row.type), 40).padEnd(17)}  ${describeRow(row)}`;
}

function printTrail({ events, total, skipped }: Trail, session: string | undefined): void {
  const lines = events.filter((row, at) => !repeatsEnvelope(row, events[at - 1])).map(lineOf);
  print(lines.join('\n') || (session ? `No events for session ${session}.` : 'No events yet.'));
  if (total > events.length) warn(`These are the last ${events.length} of ${total} events. Use --limit for more.`);
  if (skipped > 0) warn(`Skipped ${plural(skipped, 'row')}: torn, or from a newer version (then update realcheck).`);
}

export default function (command: Command): void {
  command
    .addOption(runOption('only this run, in any worktree'))
    .option('--session <id>', 'only this session, by its id or the short id shown')
    .option(
      '-n, --limit <count>',
      'how many of the newest events',
      wholeNumber(1, TRAIL_LIMIT.max),
      TRAIL_LIMIT.default,
    )
    .option('--json', 'print {events, total, skipped}')
    .action(({ json, run: id, session, limit }: Options) => {
      const here = findProject(process.cwd());
      const { project = here, run } = id ? findRun(here, id) : {};
      const trail = readTrail(busHome(project), limit, session, run && rowsOfRun(run));
      if (json) printJson(trail);
      else printTrail(trail, session);
    });
}
