import path from 'node:path';
import { findUp } from '../../project/paths.ts';
import type { TestId } from '../../runners/results/test-report.ts';
import { statOf } from '../../system/lenient-files.ts';
import type { Lesson } from '../types.ts';

/** What was seen of a test says nothing once its file is edited or gone. The next check may teach it again. */
export function forgetEditedTests(lessons: Lesson[], root: string): void {
  for (const lesson of lessons) {
    if (!lesson.tests || lesson.gone) continue;
    const top = findUp(root, '.git') ?? root;
    const isAsSeen = ({ file }: TestId): boolean =>
      file === '' || Math.floor(statOf(path.join(top, file))?.mtimeMs ?? Number.POSITIVE_INFINITY) <= lesson.lastAt;
    const tests = lesson.tests.filter(isAsSeen);
    if (tests.length === lesson.tests.length) continue;
    // The later time keeps the same rows from bringing it back.
    Object.assign(lesson, tests.length > 0 ? { tests } : { gone: true }, { changedAt: lesson.changedAt + 1 });
  }
}
