import { type Code, findAll, type Match, readCode, replaceSpans } from '../../languages/reading/code.ts';
import type { TestCase, TestFile } from '../../languages/reading/test-cases.ts';
import type { Comparison } from './comparison.ts';

function marksOf({ code, start, end }: TestCase): Match[] {
  const marks = findAll(code.masked.slice(start, end), code.language.expectsFailure);
  return marks.map((mark) => ({ ...mark, start: start + mark.start, end: start + mark.end }));
}

/** The original tests without the marks of expected failure that they have since lost, so that they must pass. */
export function withoutLiftedMarks({ file, code, tests }: TestFile, { successors }: Comparison): Code {
  const lifted = tests.flatMap((test) => {
    const successor = successors.get(test);
    return successor && test.body !== successor.body && marksOf(successor).length === 0 ? marksOf(test) : [];
  });
  return lifted.length > 0
    ? readCode(
        file,
        replaceSpans(code.text, lifted, () => ''),
      )
    : code;
}
