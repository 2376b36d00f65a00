import type { GreenCheck } from '../inspection.ts';

/** Whether the goal or a task has a text as a whole, in any case. */
export function goalNames({ goal = '', tasks = [] }: Pick<GreenCheck, 'goal' | 'tasks'>, text: string): boolean {
  const escaped = text
    .trim()
    .slice(0, 500)
    .replace(/[^\w\s]/g, (mark) => (mark < '\x80' ? `\\${mark}` : mark));
  // An issue's number is no value.
  const whole = new RegExp(`(?<![\\w#]|\\d\\.)${escaped}(?!\\w|\\.\\d)`, 'i');
  return escaped !== '' && [goal, ...tasks].some((line) => whole.test(line));
}
