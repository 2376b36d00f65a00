import type { Span } from '../../languages/language.ts';
import { type Code, importsOf, spell, type Token, tokensIn, tokensOutside } from '../../languages/reading/code.ts';
import type { Block } from '../../languages/reading/extents.ts';
import type { TestFile } from '../../languages/reading/test-cases.ts';
import { anyOf } from '../../system/patterns.ts';

// Replay doubles the time of a check, so it is spared where the change cannot have touched what the old tests do.

/** Ways for new test code to reach the tests around it. */
export const REACHES_OUT = anyOf(
  /(?<!\b(?:self|this|exports))(?:\.\w{1,60}|\]) ?=(?![=>])/,
  /\b(?:setattr|defineProperty|assign|mock|doMock|spyOn|stub|patch|exec|eval|exit|_exit|Exit|chdir|set_var|global|globals|extend|TestMain|init|macro_rules)\b/i,
  /\b(?:before|after)(?:Each|All)?\(|\b(?:autouse|vars|__dict__|builtins|Reflect|prototype|modules|cache|writeFile|writeFileSync|write_text|reload)\b/,
);

/** Where indentation is syntax, its rises and falls are part of what the code says. */
function spellWithShape(code: Code, tokens: Token[]): string {
  if (code.language.extent !== 'indent') return spell(tokens);
  const indents = tokens.flatMap(({ indent, depth, kind }) => (depth === 0 && kind !== 'mark' ? (indent ?? []) : []));
  const levels = [...new Set(indents)].sort((a, b) => a - b);
  return `${spell(tokens)}\n${indents.map((indent) => levels.indexOf(indent))}`;
}

/** Each old import is still there, perhaps with more names, and no new one can stand in for a name in use. */
export function onlyAddsImports(before: Code, after: Code): boolean {
  const namesOf = (code: Code): string[][] =>
    importsOf(code).map((span) => tokensIn(code, span).flatMap(({ kind, text }) => (kind === 'mark' ? [] : text)));
  const used = new Set(tokensOutside(before.tokens, importsOf(before)).map(({ text }) => text));
  const [old, now] = [namesOf(before), namesOf(after)];
  if (old.length > now.length) return false;
  let next = 0;
  const isHarmless = (names: string[]): boolean => {
    const kept = old[next]?.every((name) => names.includes(name)) ? (old[next++] ?? []) : [];
    const added = names.filter((name) => !kept.includes(name) && !/^(?:const|import|from|require|use|as)$/.test(name));
    const isForEffect =
      kept.length === 0 && added.every((name) => name.startsWith('"')) && after.language.extent === 'call';
    return !isForEffect && !added.some((name) => used.has(name));
  };
  const stars = (code: Code): number => importsOf(code).filter(({ text }) => text.includes('*')).length;
  return now.every(isHarmless) && next === old.length && stars(before) === stars(after);
}

export function isSelfContained({ code, tests }: TestFile): boolean {
  return tests.length > 0 && !REACHES_OUT.test(code.masked);
}

/** Whether the only changes are layout, comments, and whole new tests with their imports. `scope` leaves out source. */
export function onlyAddsTests(before: TestFile, after: TestFile, scope = (code: Code) => code.tokens): boolean {
  const known = new Set([...before.tests, ...before.suites].map(({ name }) => name));
  const added = [...after.tests, ...after.suites].filter(({ name }) => !known.has(name));
  const usedNames = new Set(before.code.tokens.map(({ text }) => text));
  const rest = (code: Code, without: Span[]): string =>
    spellWithShape(code, tokensOutside(scope(code), [...importsOf(code), ...without]));
  const directives = ({ text, language }: Code): string =>
    String(language.directive && text.match(new RegExp(language.directive, 'g')));
  const keepsToItself = ({ start, end, name }: Block): boolean =>
    !usedNames.has(name) && !REACHES_OUT.test(after.code.masked.slice(start, end));
  return (
    rest(before.code, []) === rest(after.code, added) &&
    directives(before.code) === directives(after.code) &&
    added.every(keepsToItself) &&
    (scope(after.code) !== after.code.tokens || onlyAddsImports(before.code, after.code))
  );
}
