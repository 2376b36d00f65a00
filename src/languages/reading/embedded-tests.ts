import type { Span } from '../language.ts';
import { languageOf } from '../languages.ts';
import { findAll, outermost, readCode, replaceSpans } from './code.ts';
import { bracesExtent } from './extents.ts';

/** Test code inside a source file. */
interface Region extends Span {
  /** Its first line of code and its rank among those that share it, by which its other version is found. */
  key: string;
  text: string;
  /** An example in a comment has no place of its own to go back to. */
  isExample: boolean;
}

function findItems(file: string, text: string, pattern?: RegExp): (Span & { header: string })[] {
  if (findAll(text, pattern).length === 0) return [];
  const code = readCode(file, text);
  const spans = findAll(code.masked, pattern).map(({ start }) => {
    const extent = bracesExtent(code, start);
    return code.language.extent === 'braces' ? extent : { start, end: extent.end };
  });
  return outermost(spans).map((span) => {
    const head = code.masked.slice(span.start, Math.min(span.end, span.start + 500));
    return { ...span, header: /\b(?:mod|fn|struct|use|impl|const) [\w:]+/.exec(head)?.[0] ?? '' };
  });
}

export function embeddedTests(file: string, text: string | null): Region[] {
  const { embedded } = languageOf(file);
  if (!embedded || text === null) return [];
  const items = findItems(file, text, embedded.item);
  const examples = findAll(text, embedded.example).map((span) => ({
    ...span,
    // The calls that it makes, without the values that it expects.
    header: `example ${span.text.match(/\b\w{1,60}(?=\()/g)?.[0]}`,
  }));
  const seen = new Map<string, number>();
  return outermost([...items, ...examples]).map(({ start, end, header }) => {
    seen.set(header, (seen.get(header) ?? 0) + 1);
    const isExample = header.startsWith('example');
    return { start, end, key: `${header} ${seen.get(header)}`, text: text.slice(start, end), isExample };
  });
}

/** The code of `source` with the tests of `donor`. Tests that `source` has no place for are appended. */
export function graftTests(file: string, source: string, donor: string): string {
  const { placeholder = '', idle } = languageOf(file).embedded ?? {};
  const spare = new Map(embeddedTests(file, donor).map((region) => [region.key, region]));
  const grafted = replaceSpans(source, embeddedTests(file, source), ({ key, text, isExample }) => {
    const replacement = spare.get(key);
    spare.delete(key);
    return replacement?.text ?? (isExample ? text : placeholder);
  });
  // The helpers of a module whose tests have all moved may name code that has moved too.
  const appended = [...spare.values()].filter(({ isExample, text }) => !isExample && !idle?.test(text));
  return grafted + appended.map(({ text }) => `\n${text}\n`).join('');
}
