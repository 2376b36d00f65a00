import type { Project } from '../project/paths.ts';
import { readText } from '../system/files.ts';
import type { Run } from './schema.ts';
import { isArchived, runPath } from './store.ts';

const TASKS_HEADING = /^[ \t]*#+[ \t]*Tasks\s*$/i;
const BOX = /^(?:[-*+•]|\d+[.)])? ?\[ ?([xX✓✔])? ?\] ?(.*)$/u;

/** A task as its line in the run file holds it. */
function taskLabel(task: string): string {
  return task.replace(/\s+/g, ' ').trim();
}

/** For each task: ticked, open, or null when its line is gone. A line may carry a remark after the task's text. */
export function parseTicks(markdown: string, tasks: string[]): (boolean | null)[] {
  const lines = markdown.split(/\r\n?|\n/);
  const labels = tasks.map(taskLabel);
  const ticks: (boolean | null)[] = tasks.map(() => null);
  // The goal stands above the heading, and may hold boxes of its own.
  for (const line of lines.slice(lines.findLastIndex((candidate) => TASKS_HEADING.test(candidate)) + 1)) {
    const [, mark, text] = taskLabel(line).match(BOX) ?? [];
    if (text === undefined) continue;
    const fitting = labels.filter((label) => text.startsWith(label) && !/^\w/.test(text.slice(label.length)));
    const longest = fitting.sort((a, b) => b.length - a.length)[0];
    const index = labels.findIndex((label, at) => label === longest && ticks[at] === null);
    if (index >= 0) ticks[index] = mark !== undefined;
  }
  return ticks;
}

export function readTicks(project: Project, run: Run): (boolean | null)[] {
  if (run.tasks.length === 0) return [];
  // The run file now belongs to a later run. No check passes at a stop while a task is open.
  if (isArchived(project, run)) return run.tasks.map(() => run.lastCheck?.passed === true);
  return parseTicks(readText(runPath(project, run.key, 'md')) ?? '', run.tasks);
}

export function checklist(tasks: string[], ticks: (boolean | null)[]): string {
  return tasks.map((task, index) => `- [${ticks[index] ? 'x' : ' '}] ${taskLabel(task)}`).join('\n');
}
