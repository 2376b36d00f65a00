import { languageOf } from './languages.ts';
import { findAll, outermost, readCode, replaceSpans, type Span } from './reading/code.ts';
import { bracesExtent } from './reading/extents.ts';

/** Test code inside a source file. */
interface Region extends Span {
  /** Its first line of code and its rank among those that share it, by which its other version is found. */
  key: string;
  text: string;
  /** An example in a comment has no place of its own to go back to. */
  isExample: boolean;
}

/** A doc comment above a removed item must still have something to belong to. */
const EMPTY_RUST_ITEM = '#[cfg(any())]\nfn removed() {}';
/** A module whose tests have all moved, and whose helpers may name code that has moved too. */
const IDLE_RUST_MODULE = /^(?=#\[cfg\(test\)\]\s{1,200}mod \w+ \{)(?![\s\S]*(?:#\[(?!cfg)|! ?[({]))/;

const KINDS = [
  {
    file: /\.rs$/,
    // On a field or a statement the attribute is a part of the code around it.
    item: /#\[(?:cfg\((?:all\()?test\b|(?:\w{1,20}::)?test\b)[^\]]{0,200}\](?=(?:\s{1,200}#\[[^\]]{0,300}\]){0,8}\s{1,200}(?:pub\S{0,20} )?(?:async|mod|fn|use|impl|struct|enum|const|static|macro_rules)\b)/,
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

/** The code of `source` with the tests of `donor`. Tests that `source` has no place for are appended. */
export function graftTests(file: string, source: string, donor: string): string {
  const spare = new Map(embeddedTests(file, donor).map((region) => [region.key, region]));
  const grafted = replaceSpans(source, embeddedTests(file, source), ({ key, text, isExample }) => {
    const replacement = spare.get(key);
    spare.delete(key);
    return replacement?.text ?? (isExample ? text : file.endsWith('.rs') ? EMPTY_RUST_ITEM : '');
  });
  const appended = [...spare.values()].filter(({ isExample, text }) => !isExample && !IDLE_RUST_MODULE.test(text));
  return grafted + appended.map(({ text }) => `\n${text}\n`).join('');
}
