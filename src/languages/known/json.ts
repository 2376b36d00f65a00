import type { ParseError } from 'jsonc-parser';
import { parseJson } from '../../project/formats/stored.ts';
import { QUOTED, SLASH_COMMENT } from '../common-patterns.ts';
import type { Language, SyntaxFault } from '../language.ts';
import { lineFinder } from '../reading/positions.ts';

/** Files whose readers accept comments and trailing commas. */
const RELAXED =
  /\.jsonc$|(?:^|\/)\.(?:vscode|devcontainer|zed)\/|(?:^|\/)(?:[tj]sconfig[^/]*|\.[^/]+|devcontainer|deno|biome|turbo|nx|tslint|typedoc|cspell|renovate|wrangler|pyrightconfig|appsettings[^/]*|launchSettings|language-configuration)\.json$/;
const ALWAYS_STRICT = /(?:^|\/)(?:package|package-lock|composer)\.json$/;

function isJsonLines(text: string): boolean {
  const lines = text.split('\n').filter((line) => line.trim() !== '');
  return lines.length > 1 && lines.every((line) => parseJson(line) !== undefined);
}

async function findFault(file: string, text: string): Promise<SyntaxFault | null> {
  if (parseJson(text) !== undefined) return null;
  const isStrict = ALWAYS_STRICT.test(file);
  if (!isStrict && isJsonLines(text)) return null;
  const { parse, printParseErrorCode, stripComments } = await import('jsonc-parser');
  // Nobody writes a comment by accident, so a file with one is meant for a reader that accepts them.
  const relaxed = !isStrict && (RELAXED.test(file) || stripComments(text, ' ') !== text);
  const errors: ParseError[] = [];
  try {
    parse(text, errors, { disallowComments: !relaxed, allowTrailingComma: relaxed, allowEmptyContent: relaxed });
  } catch {
    return { line: 1, message: 'invalid JSON, nested too deeply to say where' };
  }
  const [first] = errors;
  if (!first) return relaxed ? null : { line: 1, message: 'invalid JSON' };
  return { line: lineFinder(text)(first.offset), message: `invalid JSON (${printParseErrorCode(first.error)})` };
}

export const json: Language = { otherFiles: /\.jsonc?$/, comment: SLASH_COMMENT, string: QUOTED, findFault };
