import { languageOf } from '../../languages/languages.ts';
import { type Code, importsOf, readCode, spell, type Token, tokensOutside } from '../../languages/reading/code.ts';
import { anyRunner } from '../../runners/runners.ts';
import { anyOf } from '../../system/patterns.ts';
import { onlyAddsImports, REACHES_OUT } from './additions.ts';
import type { Edit } from './edits.ts';

// These are matched against the spelling of a top-level statement.
const DEFINITION = anyOf(
  /^(?:export )?(?:default )?(?:async )?(?:function|def|class|func|const|let|type|interface|module(?! \.)) (\w+)/,
  /^(?:(?:module \. )?exports \. |module \. (?=exports))?(\w+) =/,
  /^@ (?:\w+ \. )?(?:fixture|dataclass|contextmanager)\b|^"|^package /,
);
const EXPORT_LIST = /^(?:module \. exports =|export) \{[\w ,]*\}$/;
const RUNS_UNASKED = anyRunner('hooks');
const FUNCTION_START = /\b(?:function|def|class|func|lambda)\b|=>/;

function statementsOf(code: Code): Token[][] {
  const statements: Token[][] = [];
  let previous = ';';
  for (const token of tokensOutside(code.tokens, importsOf(code))) {
    const isFirst = (previous === ';' || token.indent === 0) && !/^(?:[)\]}]|end)$/.test(token.text);
    if (isFirst && token.depth === 0) statements.push([]);
    statements.at(-1)?.push(token);
    previous = token.text;
  }
  return statements.filter((tokens) => !EXPORT_LIST.test(spell(tokens)));
}

/** Whether a definition can reach other code before anything calls it. */
function actsAtOnce({ masked }: Code, tokens: Token[]): boolean {
  const [outsideFunctions = ''] = masked.slice(tokens[0]?.start, tokens.at(-1)?.end).split(FUNCTION_START);
  return RUNS_UNASKED.test(spell(tokens)) || REACHES_OUT.test(outsideFunctions.replace(/^[^=]*/, ''));
}

/** The names that an edit newly defines, or null if it does anything else. */
export function addedDefinitions({ file, before, after }: Edit): string[] | null {
  if (!languageOf(file).extent || after === null) return null;
  const [old, now] = [readCode(file, before ?? ''), readCode(file, after)];
  const [was, is] = [statementsOf(old), statementsOf(now)];
  const [known, standing] = [new Set(was.map(spell)), new Set(is.map(spell))];
  if ([...known].some((statement) => !standing.has(statement)) || !onlyAddsImports(old, now)) return null;
  const inUse = new Set(was.flat().flatMap(({ kind, text }) => (kind === 'word' ? text : [])));
  const names: string[] = [];
  for (const tokens of is.filter((statement) => !known.has(spell(statement)))) {
    const name = DEFINITION.exec(spell(tokens))?.slice(1).join('');
    if (name === undefined || inUse.has(name) || actsAtOnce(now, tokens)) return null;
    names.push(name);
  }
  return names;
}
