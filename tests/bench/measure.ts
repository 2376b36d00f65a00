import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';

const GNU_TIME = '/usr/bin/time';

/**
 * A job is `{box, call: [program, args, options], before?, expect?}`. `before` is not timed. `expect` is matched against
 * every result, so that a call which fails early cannot look fast.
 */
function runOnce(job, wrapper = []) {
  job.before?.();
  const [program, args, options = {}] = typeof job.call === 'function' ? job.call() : job.call;
  const [first, ...rest] = [...wrapper, program, ...args];
  const spawnOptions = {
    cwd: job.box.path(options.cwd ?? '.'),
    env: { ...job.box.env, ...options.env },
    input: options.input ?? '',
    maxBuffer: 1 << 30,
  };
  const startedAt = process.hrtime.bigint();
  const result = spawnSync(first, rest, spawnOptions);
  const ms = Number(process.hrtime.bigint() - startedAt) / 1e6;
  const seen = `exit ${result.status}\n${result.stdout}${result.stderr}`;
  if (job.expect && !job.expect.test(seen)) throw new Error(`Expected ${job.expect}, but got: ${seen.slice(0, 2000)}`);
  return ms;
}

/** The peak memory of the largest process, in MiB; null without GNU time. */
export function peakMemory(job) {
  if (process.platform !== 'linux' || !fs.existsSync(GNU_TIME)) return null;
  const file = path.join(job.box.base, 'peak');
  runOnce(job, [GNU_TIME, '-f', '%M', '-o', file]);
  return Number(fs.readFileSync(file, 'utf8').trim().split('\n').at(-1)) / 1024;
}

export function median(values) {
  const sorted = values.toSorted((a, b) => a - b);
  return (sorted[(sorted.length - 1) >> 1] + sorted[sorted.length >> 1]) / 2;
}

/** The median time of each job. They take turns, in a rotating order, so that a busy moment costs all alike. */
export function medians(jobs, rounds) {
  const entries = Object.entries(jobs);
  const times = Object.fromEntries(entries.map(([name]) => [name, []]));
  for (let round = -Math.ceil(rounds / 3); round < rounds; round++) {
    entries.push(entries.shift());
    for (const [name, job] of entries) {
      const ms = runOnce(job);
      if (round >= 0) times[name].push(ms);
    }
  }
  return Object.fromEntries(Object.entries(times).map(([name, values]) => [name, median(values)]));
}
