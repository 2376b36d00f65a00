import path from 'node:path';
import type { Env } from '../project/paths.ts';

/** A task runner that can replay a task's earlier exit 0 instead of running it. */
interface TaskCache {
  /** A line for one replayed task. Its group is the name of the task's package. */
  task: RegExp;
  /** The line of totals, which it prints even when it names no task. Its group is how many were replayed. */
  total: RegExp;
  /** Under these it replays nothing and stores nothing that lasts. `folder` is temporary. */
  off(folder: string): Env;
}

export const TURBO_CACHE_OFF = 'local:,remote:';

const TASK_CACHES: Record<string, TaskCache> = {
  turbo: {
    task: /^(?:::group::)?(\S+?)[:#]\S+?:?\s+cache hit(?: \(outputs already on disk\))?, (?:replaying|suppressing) /gm,
    total: /^ *Cached: +(\d+) cached, \d+ total/gm,
    // Older versions know only the second.
    off: (folder) => ({ TURBO_CACHE: TURBO_CACHE_OFF, TURBO_CACHE_DIR: path.join(folder, 'turbo') }),
  },
  'nx and lerna': {
    task: /(?:nx run )?([^\s:]+):\S+ +\[(?:local cache|remote cache|existing outputs match the cache)/g,
    total: /(?:Nx|Lerna.{0,20}) read the output from the cache instead of running the command for (\d+) out of/g,
    off: () => ({ NX_SKIP_NX_CACHE: 'true' }),
  },
  moon: {
    task: /^[▪▮ ]*(?:pass RunTask\()?([^\s:]+):[^\s)]+\)? \(cached\b/gm,
    total: /^ *Tasks: \d+ completed \((\d+) cached\)/gm,
    off: () => ({ MOON_CACHE: 'off' }),
  },
};

/** Stands for a replayed task that the output does not name. */
const UNNAMED_PACKAGE = '';

/** The packages of which a cache replayed a task, going by a command's output. */
export function replayedPackages(log: string): string[] {
  const lines = log.split('\n');
  const text = lines.filter((line, at) => line.length < 500 && /cache/i.test(line + (lines[at + 1] ?? ''))).join('\n');
  const names = Object.values(TASK_CACHES).flatMap(({ task, total }) => {
    const named = [...text.matchAll(task)].map(([, name = '']) => name);
    const stated = [...text.matchAll(total)].reduce((sum, [, count]) => sum + Number(count), 0);
    return stated > named.length ? [...named, UNNAMED_PACKAGE] : named;
  });
  return [...new Set(names)];
}

export function withoutTaskCaches(folder: string): Env {
  return Object.assign({}, ...Object.values(TASK_CACHES).map(({ off }) => off(folder)));
}
