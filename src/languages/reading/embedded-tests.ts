import { groupBy } from '../../system/group-by.ts';
import { languageOf } from '../languages.ts';
import { findAll, type Match, outermost, readCode, replaceSpans } from './code.ts';
import { bracesExtent } from './extents.ts';

/** Test code inside a source file. */
interface Region extends Match {
  /** What it declares or calls first, by which its other version is found. */
  header: string;
  /** An example in a comment has no place of its own to go back to. */
  isExample?: true;
}

function findItems(file: string, text: string, pattern?: RegExp): Region[] {
  if (findAll(text, pattern).length === 0) return [];
  const code = readCode(file, text);
  const spans = findAll(code.masked, pattern).map(({ start }) => {
    const extent = bracesExtent(code, start);
    return code.language.extent === 'braces' ? extent : { start, end: extent.end };
  });
  return outermost(spans).map(({ start, end }) => {
    const head = code.masked.slice(start, Math.min(end, start + 500));
    const header = /\b(?:mod|fn|struct|use|impl|const) [\w:]+/.exec(head)?.[0] ?? '';
    return { start, end, text: text.slice(start, end), header };
  });
}

export function embeddedTests(file: string, text: string | null): Region[] {
  const { embedded } = languageOf(file);
  if (!embedded || text === null) return [];
  const examples = findAll(text, embedded.example).map((match): Region => {
    const firstCall = /\b\w{1,60}(?=\()/.exec(match.text)?.[0];
    return { ...match, header: `example ${firstCall}`, isExample: true };
  });
  return outermost([...findItems(file, text, embedded.item), ...examples]);
}

/** The code of `source` with the tests of `donor`. Tests that `source` has no place for are appended. */
export function graftTests(file: string, source: string, donor: string): string {
  const { placeholder = '', idle } = languageOf(file).embedded ?? {};
  const spare = new Set(embeddedTests(file, donor));
  const byHeader = groupBy(spare, ({ header }) => header);
  const grafted = replaceSpans(source, embeddedTests(file, source), ({ header, text, isExample }) => {
    const replacement = byHeader.get(header)?.shift();
    if (replacement) spare.delete(replacement);
    return replacement?.text ?? (isExample ? text : placeholder);
  });
  // The helpers of a module whose tests have all moved may name code that has moved too.
  const appended = [...spare].filter(({ isExample, text }) => !isExample && !idle?.test(text));
  return grafted + appended.map(({ text }) => `\n${text}\n`).join('');
}
