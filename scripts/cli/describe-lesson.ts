import type { LessonView } from '../../src/learn/lessons/lesson-view.ts';

export function describeLesson({ id, status, lastSeenAt, text, suggestedCommand }: LessonView): string {
  const heading = `${id}  ${status}, last seen ${lastSeenAt.slice(0, 16)}Z`;
  return [heading, text, suggestedCommand && `To have it fixed: ${suggestedCommand}`].filter(Boolean).join('\n  ');
}
