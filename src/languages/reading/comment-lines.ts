import { languageOf } from '../languages.ts';
import { findProse } from './code.ts';

/** The text without the lines that hold only a comment. What tools obey counts as code, and stays. */
export function withoutCommentLines(file: string, text: string, prose = findProse(file, text)): string {
  const { directive, isDocstring } = languageOf(file, text);
  const restOfLine = /[ \t\r]*(?:\n|$)/y;
  let [kept, offset] = ['', 0];
  for (let { kind, start, end } of prose) {
    const found = text.slice(start, end);
    const isRemark =
      kind === 'comment'
        ? !found.startsWith('#!') && !directive?.test(found)
        : isDocstring?.(found, text.slice(Math.max(0, start - 500), start));
    if (!isRemark) continue;
    while (text[start - 1] === ' ' || text[start - 1] === '\t') start--;
    restOfLine.lastIndex = end;
    if ((start > 0 && text[start - 1] !== '\n') || !restOfLine.test(text)) continue;
    kept += text.slice(offset, start);
    offset = restOfLine.lastIndex;
  }
  return kept + text.slice(offset);
}
