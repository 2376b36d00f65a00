import { TASK_PREFIX } from '../../runners/counting/counter.ts';
import { saysNothing } from './signs.ts';

const CANDIDATE = new RegExp(`^${TASK_PREFIX}`);
const LEAST_LINES = 5;

export interface TaskLine {
  /** What a workspace tool put before the line. Empty if nothing. */
  prefix: string;
  text: string;
}

/**
 * Parts each line from the name of the task that printed it. `note: ` looks like such a name too, so one counts only if
 * it is frequent, means nothing by itself, and also stands before a blank or an indented line.
 */
export function splitTasks(lines: string[]): TaskLine[] {
  const candidates = lines.map((line) => CANDIDATE.exec(`${line} `)?.[0] ?? '');
  const counts = new Map<string, number>();
  const beforeLayout = new Set<string>();
  for (const [index, prefix] of candidates.entries()) {
    counts.set(prefix, (counts.get(prefix) ?? 0) + 1);
    if (!lines[index]?.charAt(prefix.length).trim()) beforeLayout.add(prefix);
  }
  const tasks = new Set(
    [...beforeLayout].filter((each) => (counts.get(each) ?? 0) >= LEAST_LINES && saysNothing(each)),
  );
  return lines.map((line, index) => {
    const prefix = tasks.has(candidates[index] as string) ? (candidates[index] as string) : '';
    return { prefix, text: line.slice(prefix.length) };
  });
}
