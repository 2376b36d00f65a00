import path from 'node:path';
import { type Node, type ParseError, parseTree, printParseErrorCode } from 'jsonc-parser';
import { readText } from '../../system/files.ts';
import { lineEnding, refuseAt, type TextFile } from './text-file.ts';

const CAUSES: Record<string, string> = {
  InvalidCommentToken: 'a comment, for which the host ignores the whole file. Remove it',
  PropertyNameExpected: 'a quoted name is missing. Remove the comma before it, or complete the JSON',
  ValueExpected: 'a value is missing. Remove the comma before it, or complete the JSON',
  CommaExpected: 'a comma is missing. Add it',
  CloseBraceExpected: 'a closing } is missing. Complete the JSON',
  CloseBracketExpected: 'a closing ] is missing. Complete the JSON',
};

/** The tree of a settings file, which must be one object. */
export function parseSettings(file: TextFile, allowComments: boolean): Node {
  const errors: ParseError[] = [];
  let root: Node | undefined;
  try {
    root = parseTree(file.text, errors, { disallowComments: !allowComments });
  } catch (error) {
    if (!(error instanceof RangeError)) throw error;
    refuseAt(file, 0, 'the JSON is nested too deeply. Flatten it');
  }
  const [first] = errors;
  if (first) {
    const code = printParseErrorCode(first.error);
    // A trailing comma is reported at the bracket after it, which may be on a later line.
    const before = file.text.slice(0, first.offset).trimEnd();
    const isTrailingComma = before.endsWith(',') && '}]'.includes(file.text[first.offset] ?? '.');
    if (isTrailingComma) refuseAt(file, before.length, 'a trailing comma, which the host rejects. Remove it');
    refuseAt(file, first.offset, CAUSES[code] ?? `this is not valid JSON (${code}). Correct it`);
  }
  return root?.type === 'object'
    ? root
    : refuseAt(file, root?.offset ?? 0, 'settings must be one JSON object. Correct it');
}

/** An object's value for `key`. A key given twice is refused, since the host would read only one of them. */
export function memberValue(file: TextFile, object: Node, key: string): Node | undefined {
  const [first, second] = (object.children ?? []).filter((property) => property.children?.[0]?.value === key);
  if (second) refuseAt(file, second.offset, `"${key}" is given twice. Merge the two`);
  return first?.children?.[1];
}

export interface JsonStyle {
  indent: string;
  eol: string;
}

/** `package.json` comes late, since projects often exempt it from their style. */
const SAMPLES = ['biome.json', 'biome.jsonc', '.prettierrc', '.prettierrc.json', 'tsconfig.json', 'package.json'];
export const PLAIN_STYLE: JsonStyle = { indent: '  ', eol: '\n' };

export function indentOf(json: string): string | undefined {
  return /^[ \t]+(?=")/m.exec(json)?.[0].slice(0, 8);
}

/** Prettier's settings are often a single line, which shows no indentation but names it. */
function namedIndent(settings: string): string | undefined {
  if (/useTabs\W+true/.test(settings)) return '\t';
  const width = /tabWidth\W+([1-8])\b/.exec(settings)?.[1];
  return width === undefined ? undefined : ' '.repeat(Number(width));
}

/** How the project lays out its own JSON, which is how its formatter wants ours. */
export function projectJsonStyle(root: string): JsonStyle {
  for (const sample of SAMPLES) {
    const text = readText(path.join(root, sample)) ?? '';
    const indent = indentOf(text) ?? namedIndent(text);
    if (indent) return { indent, eol: lineEnding(text) };
  }
  return PLAIN_STYLE;
}
