import type { LessonView } from '../../learn/lessons/lesson-view.ts';
import { plural } from '../../run/report/wording.ts';
import { commandBox, dayAndTime, dotted, el, type Tone, titleRow, withCode } from './dom.ts';

const BADGES: Record<LessonView['status'], [Tone, string]> = {
  active: ['busy', 'Active'],
  recurred: ['warn', 'Recurred'],
  once: ['quiet', 'Seen once'],
  retired: ['quiet', 'Retired'],
};

export function lessonCard(lesson: LessonView): HTMLElement {
  const { id, kind, status, module, count, error, workedAfterwards, suggestedCommand } = lesson;
  const [tone, label] = BADGES[status];
  const told = el(
    'details',
    '',
    el('summary', 'meta', tone === 'quiet' ? 'More' : 'What the agent is told, and what you can do'),
    el(
      'div',
      'item',
      el('p', '', ...withCode(lesson.text)),
      suggestedCommand && commandBox(suggestedCommand),
      commandBox(`realcheck lessons --drop ${id}`),
    ),
  );
  return el(
    'article',
    `card item lesson ${tone}`,
    titleRow(lesson.command || lesson.tool || 'A call', label),
    el('p', 'meta', dotted(plural(count, kind), module && `module ${module}`, dayAndTime(lesson.lastSeenAt))),
    error && el('p', '', el('code', '', error)),
    workedAfterwards && el('p', '', el('span', 'toned good', 'What worked: '), el('code', '', workedAfterwards)),
    told,
  );
}
