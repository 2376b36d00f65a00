import { findAll, outermost, readCode, replaceSpans, type Span } from './code.ts';
import { bracesExtent } from './extents.ts';
import { languageOf } from './languages.ts';

/** Test code inside a source file. */
export interface Region extends Span {
  /** Its first line of code and its rank among those that share it, by which its other version is found. */
  key: string;
  text: string;
  /** An example in a comment has no place of its own to go back to. */
  isExample: boolean;
}

const KINDS = [
  {
    file: /\.rs$/,
    item: /#\[(?:cfg\((?:all\()?test\b|(?:\w{1,20}::)?test\b)/,
    example: /^[ \t]{0,16}\/\/[/!] ```.*\n(?:[ \t]{0,16}\/\/[/!](?! ```).*\n){1,300}[ \t]{0,16}\/\/[/!] ```$/,
  },
  { file: /\.[cm]?[jt]sx?$/, item: /^if \(import\.meta\.vitest\)/ },
  { file: /\.py$/, example: /^[ \t]{0,16}>>> .*(?:\n(?![ \t]*$|.*(?:"""|''')).*){0,300}/ },
];

function findItems(file: string, text: string, pattern: RegExp): (Span & { header: string })[] {
  const language = languageOf(file);
  if (!language || findAll(text, pattern).length === 0) return [];
  const code = readCode(text, language);
  const spans = findAll(code.masked, pattern).map(({ start }) => {
    const extent = bracesExtent(code, start);
    return file.endsWith('.rs') ? extent : { start, end: extent.end };
  });
  return outermost(spans).map((span) => {
    const head = code.masked.slice(span.start, Math.min(span.end, span.start + 500));
    return { ...span, header: /\b(?:mod|fn|struct|use|impl|const) [\w:]+/.exec(head)?.[0] ?? '' };
  });
}

export function embeddedTests(file: string, text: string | null): Region[] {
  const kind = KINDS.find((candidate) => candidate.file.test(file));
  if (!kind || text === null) return [];
  const items = kind.item ? findItems(file, text, kind.item) : [];
  const examples = (kind.example ? findAll(text, kind.example) : []).map((span) => ({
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

/** The code of `source` with the tests of `donor`. One that `source` has no place for is appended if `isWanted`. */
export function graftTests(file: string, source: string, donor: string, isWanted = (_: Region) => true): string {
  const spare = new Map(embeddedTests(file, donor).map((region) => [region.key, region]));
  const grafted = replaceSpans(source, embeddedTests(file, source), ({ key, text, isExample }) => {
    const replacement = spare.get(key);
    spare.delete(key);
    return replacement?.text ?? (isExample ? text : '');
  });
  const appended = [...spare.values()].filter((region) => !region.isExample && isWanted(region));
  return [grafted, ...appended.map(({ text }) => `${text}\n`)].join(appended.length > 0 ? '\n' : '');
}
