import { isSourceFile, kindOf } from '../languages/file-kinds.ts';
import { fenceAsData } from '../output/fence.ts';
import { sanitize } from '../output/sanitize.ts';
import { fillTemplate } from '../project/package.ts';
import type { Env } from '../project/paths.ts';
import type { TestId } from '../runners/results/test-report.ts';
import { splitIntoParts } from './diff/parts.ts';
import type { Diff, FileDiff } from './diff/read-diff.ts';
import { quoteTests } from './test-excerpts.ts';

/** What a change is held to, and what realcheck knows of it. None of it is the agent's account of its work. */
export interface Brief {
  goal: string;
  tasks: string[];
  turnedGreen: TestId[];
  hints: { file: string; line: number; message: string }[];
}

const GOAL_CHARS = 40_000;
const LIST_CHARS = 20_000;
const TESTS_NAMED = 50;
const IN_PARTS =
  'The change is too large for one reading, and the other parts are read separately. Judge only the lines in this part. Do not send back because something is absent here: it may be in another part.';
const WITH_ALL_CODE =
  'The change is too large for one reading. This part holds all of its source, so judge whether that meets the whole goal. Its other tests, settings, data and documents are read separately: assume that they hold what their names suggest.';

function bounded(text: string, maxChars: number): string {
  return text.length > maxChars ? `${text.slice(0, maxChars)}\n(cut short)` : text;
}

/** One prompt for each part of the diff. */
export function writePrompts(top: string, brief: Brief, { shown, unread }: Diff, secrets: Env): string[] {
  const asData = (text: string, maxChars: number): string => fenceAsData(bounded(sanitize(text, secrets), maxChars));
  const section = (title: string, lines: string[], remark = ''): string =>
    lines.some(Boolean) ? `\n## ${title}\n\n${remark && `${remark}\n\n`}${asData(lines.join('\n'), LIST_CHARS)}\n` : '';
  const inDiff = new Set(shown.map(({ file }) => file));
  const unedited = brief.turnedGreen.filter(({ file }) => !inDiff.has(file));
  const parts = splitIntoParts(shown);
  const sections = [
    section(
      'Tasks',
      brief.tasks.map((task) => `- ${task}`),
      'Each is a part of the goal.',
    ),
    section(
      'Tests that failed before the change and pass now',
      brief.turnedGreen.slice(0, TESTS_NAMED).map(({ file, name }) => `${file}: ${name}`),
    ),
    section('The text of those tests, where it did not change', [quoteTests(top, unedited, secrets)]),
    section(
      'Hints',
      brief.hints.map(({ file, line, message }) => `${file ? `${file}:${line}: ` : ''}${message}`),
      'Simple rules raised these, and they are often harmless. Check each against the diff and the goal.',
    ),
    section(
      'Changed files that are not shown',
      unread.map(({ file, why }) => `${file} (${why})`),
      'Assume that they hold what their names suggest.',
    ),
  ].join('');
  const holdsCode = (files: { file: string }[]): boolean =>
    files.some(({ file }) => isSourceFile(file) && kindOf(file) === 'code');
  const withCode = parts.filter(holdsCode);
  const aboutParts = (files: FileDiff[]): string => {
    const hasAllCode = withCode.length === 1 && withCode[0] === files && !unread.some(({ isSource }) => isSource);
    return section(
      'Changed files in all parts',
      parts.length > 1 ? [...inDiff] : [],
      hasAllCode ? WITH_ALL_CODE : IN_PARTS,
    );
  };
  const goal = asData(brief.goal, GOAL_CHARS);
  return parts.map((files, at) =>
    fillTemplate('review.md', {
      goal,
      sections: sections + aboutParts(files),
      part: parts.length > 1 ? `, part ${at + 1} of ${parts.length}` : '',
      diff: fenceAsData(files.map(({ header, body }) => `${header}\n${body}`).join('\n')),
    }),
  );
}
