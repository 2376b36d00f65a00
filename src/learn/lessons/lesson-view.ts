import path from 'node:path';
import * as z from 'zod/mini';
import { shellQuote } from '../../system/shell-quote.ts';
import { mainStep, stepsOf } from '../cluster/command.ts';
import { clusterSchema, type Lesson } from '../types.ts';
import { awaitsRepeat, isActive } from './active.ts';
import { lessonText } from './lesson-text.ts';

const text = z.string();

/** A lesson as `lessons --json`, a signal file and the API give it. */
export const lessonViewSchema = z.strictObject({
  id: text,
  kind: clusterSchema.shape.kind,
  status: z.enum(['active', 'recurred', 'retired', 'once']),
  text,
  tool: text,
  command: text,
  error: text,
  module: z.nullable(text),
  /** The module, else the program or tool. */
  route: text,
  count: z.number(),
  recurrences: z.number(),
  firstSeenAt: text,
  lastSeenAt: text,
  workedAfterwards: z.nullable(text),
  suggestedCommand: z.nullable(text),
});
export type LessonView = z.output<typeof lessonViewSchema>;

/** The goal holds nothing that a tool printed, since it will be an agent's instruction. */
function suggestedCommand({ module, command, isShell, cwd, remedy }: Lesson, root: string): string | null {
  const isWhole = command !== '' && !command.endsWith('…') && !command.includes('[REDACTED]');
  if (!module || !isShell || !isWhole || (remedy && remedy.how !== 'edit')) return null;
  const dir = command.startsWith('cd ') ? '' : path.relative(root, cwd ?? root);
  const goal = shellQuote(`Fix the module ${module} so that the verification command passes`);
  const place = dir ? ` --verification-cwd ${shellQuote(dir)}` : '';
  return `realcheck run --goal ${goal} --verification-command ${shellQuote(command)}${place} --ship`;
}

export function viewOf(lesson: Lesson, root: string, now: number): LessonView {
  const { id, kind, tool, command, error, module, count, recurrences } = lesson;
  const step = lesson.isShell ? mainStep(stepsOf(command)) : undefined;
  const active = isActive(lesson, now);
  return {
    id,
    kind,
    status: active ? (recurrences > 0 ? 'recurred' : 'active') : awaitsRepeat(lesson, now) ? 'once' : 'retired',
    text: lessonText(lesson),
    tool,
    command,
    error,
    module,
    route: module ? `module:${module}` : `tool:${step?.program || tool || 'unknown'}`,
    count,
    recurrences,
    firstSeenAt: new Date(lesson.firstAt).toISOString(),
    lastSeenAt: new Date(lesson.lastAt).toISOString(),
    workedAfterwards: lesson.remedy?.text ?? null,
    suggestedCommand: active ? suggestedCommand(lesson, root) : null,
  };
}
