import path from 'node:path';
import type * as z from 'zod/mini';
import { listLessons } from '../learn/lessons/catch-up.ts';
import { countSignals } from '../learn/lessons/signals.ts';
import { isLoopEnabled, lastPassAt } from '../learn/schedule.ts';
import { readTrail, TRAIL_LIMIT } from '../learn/trail.ts';
import { busHome, redactFields } from '../project/events/record.ts';
import type { Env, Project } from '../project/paths.ts';
import { type ListedRun, listRuns } from '../run/list.ts';
import { observedRun, runSummary } from '../run/report/summary.ts';
import { nextStep } from '../run/report/wording.ts';
import { indexOf } from './bus-index.ts';
import * as contracts from './contracts.ts';

export class RequestError extends Error {
  readonly status: number;

  constructor(status: number, message: string) {
    super(message);
    this.status = status;
  }
}

const LIMIT = { limit: `How many to return, from 1 to ${TRAIL_LIMIT.max}` };

function limitOf(query: URLSearchParams, fallback: number): number {
  const given = query.get('limit');
  if (given === null) return fallback;
  if (/^[1-9]\d*$/.test(given) && Number(given) <= TRAIL_LIMIT.max) return Number(given);
  throw new RequestError(400, `limit must be a whole number from 1 to ${TRAIL_LIMIT.max}.`);
}

export interface Route {
  summary: string;
  /** Each query parameter with its description. */
  parameters: Record<string, string>;
  schema: z.ZodMiniType;
  answer(query: URLSearchParams): unknown;
}
export type Api = Record<string, Route>;

/** Every answer passes through its contract, so the API cannot say what `/openapi.json` does not. */
function route<Schema extends z.ZodMiniType>(
  summary: string,
  schema: Schema,
  parameters: Record<string, string>,
  answer: (query: URLSearchParams) => z.output<Schema>,
): Route {
  return { summary, parameters, schema, answer: (query) => schema.parse(answer(query)) };
}

function runView(listed: ListedRun): contracts.RunView {
  return { ...runSummary(listed), nextStep: nextStep(observedRun(listed.run, Date.now())) };
}

export function createApi(project: Project, env: Env): Api {
  const home = busHome(project, env);
  return {
    '/api/closed-loop/status': route('The state of the learning loop', contracts.statusSchema, {}, () => ({
      enabled: isLoopEnabled(env),
      last_run_logged_at: lastPassAt(home),
      signal_file_count: countSignals(home),
      bus_event_count: indexOf(home).count,
    })),

    '/api/runs': route('Runs with their verdicts, newest first', contracts.runsSchema, LIMIT, (query) => {
      const limit = limitOf(query, TRAIL_LIMIT.max);
      const { runs, problems } = listRuns(project);
      const shown = runs.slice(0, limit).map(runView);
      return { project: path.basename(project.root), runs: shown, total: runs.length, problems };
    }),

    '/api/timeline': route(
      "A run's checks, blocks and states, oldest first",
      contracts.timelineSchema,
      { run: "The run's id" },
      (query) => {
        const id = query.get('run');
        if (!id) throw new RequestError(400, 'Name a run with ?run=ID; /api/runs lists the ids.');
        // A run in another worktree writes to that worktree's bus.
        const owner = listRuns(project).runs.find(({ run }) => run.id === id)?.project ?? project;
        return redactFields(indexOf(busHome(owner, env)).timelines.get(id) ?? { events: [], omitted: 0 });
      },
    ),

    '/api/ships': route('Ship decisions with their factors, newest first', contracts.shipsSchema, {}, () =>
      redactFields({ ships: [...indexOf(home).ships.values()].reverse() }),
    ),

    '/api/lessons': route('Lessons, active ones first', contracts.lessonsSchema, {}, () => ({
      lessons: listLessons(home, project.root, Date.now()),
    })),

    '/api/audit': route(
      'The newest events, oldest first',
      contracts.auditSchema,
      { ...LIMIT, session: 'Only this session' },
      (query) => readTrail(home, limitOf(query, TRAIL_LIMIT.default), query.get('session') ?? undefined),
    ),
  };
}
