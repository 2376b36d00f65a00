import { forEachChild, type ParameterExpansionPart, type SyntaxNode, type Word, type WordPart } from 'unbash';
import { expandBraces } from '../../shell/braces.ts';
import { INLINE_FILE, SCRATCH, SPLIT, UNKNOWN } from '../../shell/marks.ts';
import { parseShell } from '../../shell/parse.ts';
import { matchesWildcard } from '../../shell/wildcard.ts';
import { type Scope, spend, spendOnText } from './scope.ts';
import { elementsOf, variable } from './variables.ts';

const MAX_TRIMMED_CHARS = 512;

/** Inspects every substitution below a node whose own value does not matter. */
export function inspectSubstitutions(node: SyntaxNode, scope: Scope): void {
  const pending = [node];
  for (let next = pending.pop(); next; next = pending.pop()) {
    if (next.type === 'Script') scope.inspection.substitute(next, scope);
    else forEachChild(next, (child) => void pending.push(child));
  }
}

/** `${value#pattern}` and its three siblings. */
function trim(value: string, operator: string, pattern: string): string {
  if (value.length + pattern.length > MAX_TRIMMED_CHARS) return UNKNOWN;
  for (let step = 0; step <= value.length; step++) {
    const length = operator.length === 2 ? value.length - step : step;
    const cut = operator.startsWith('#') ? length : value.length - length;
    const [head, tail] = [value.slice(0, cut), value.slice(cut)];
    if (matchesWildcard(pattern, operator.startsWith('#') ? head : tail)) return operator.startsWith('#') ? tail : head;
  }
  return value;
}

function expandZshFlags({ text }: ParameterExpansionPart, scope: Scope): string {
  const inner = /\$\(([\s\S]*)\)/.exec(text)?.[1];
  if (inner !== undefined) return scope.inspection.substitute(parseShell(inner), scope).trimEnd();
  return variable(scope, /(\w*)\}$/.exec(text.slice(-80))?.[1] ?? '') || UNKNOWN;
}

function expandParameter(part: ParameterExpansionPart, scope: Scope): string {
  const { parameter, operation, index } = part;
  const elements = elementsOf(scope, parameter);
  // zsh's flags, as in ${(f)list} and ${=words}.
  if (/^\$\{[(=~^]/.test(part.text)) return expandZshFlags(part, scope);
  if (index) inspectSubstitutions(index, scope);
  const isList = /^[@*]$/.test(index?.text ?? parameter);
  const value = isList ? elements.join(SPLIT) : (elements[Number(index?.text ?? 0)] ?? (index ? UNKNOWN : ''));
  if (!operation) return part.prefix ? UNKNOWN : value;
  if (operation.type === 'Remove') {
    spend(scope, value.length);
    return trim(value, operation.operator, expandText(operation.operand, scope));
  }
  if (operation.type !== 'Default') {
    inspectSubstitutions(operation, scope);
    return UNKNOWN;
  }
  const operand = expandText(operation.operand, scope);
  const isSet = operation.operator.startsWith(':') ? value !== '' : elements.length > 0;
  if (operation.operator.endsWith('+')) return isSet ? operand : '';
  if (isSet) return value;
  // `${NAME:?}` ends the shell when NAME is empty, so nothing that follows can go wrong with it.
  const fallback = operation.operator.endsWith('?') ? SCRATCH : operand;
  if (!operation.operator.endsWith('-')) scope.variables[parameter] = [fallback];
  return fallback;
}

function expandPart(part: WordPart, quoted: boolean, scope: Scope): string {
  const split = (value: string): string => (quoted ? value : value.replace(/[ \t\n]+/g, SPLIT));
  switch (part.type) {
    case 'Literal':
    case 'SingleQuoted':
    case 'AnsiCQuoted':
    case 'Glob':
      return part.value;
    case 'DoubleQuoted':
    case 'LocaleString':
      return expandParts(part.parts, true, scope);
    case 'SimpleExpansion': {
      const name = part.text.slice(1);
      return split(name === '@' || name === '*' ? elementsOf(scope, name).join(SPLIT) : variable(scope, name));
    }
    case 'ParameterExpansion':
      return split(expandParameter(part, scope));
    case 'CommandExpansion':
      return split(part.script ? scope.inspection.substitute(part.script, scope).trimEnd() : UNKNOWN);
    case 'ProcessSubstitution':
      return INLINE_FILE + (part.script ? scope.inspection.substitute(part.script, scope) : UNKNOWN);
    case 'BraceExpansion':
      return part.parts ? `{${expandParts(part.parts, true, scope)}}` : part.text;
    case 'ExtendedGlob':
      inspectSubstitutions(part, scope);
      // To zsh, `*(N)` is every file.
      return part.operator === '!' || part.operator === '*'
        ? '*'
        : `{${part.pattern.replaceAll('|', ',')},${part.pattern.split('|')[0]}}`;
    case 'ArithmeticExpansion':
      inspectSubstitutions(part, scope);
      return UNKNOWN;
  }
}

export function expandParts(parts: readonly WordPart[], quoted: boolean, scope: Scope): string {
  let text = '';
  for (const part of parts) {
    const piece = expandPart(part, quoted, scope);
    spendOnText(scope, piece);
    text += piece;
  }
  return text;
}

function expandTilde(text: string, scope: Scope): string {
  const [prefix = '', user] = /^~([\w.+-]*)/.exec(text) ?? [];
  const home = user ? `/home/${user}` : variable(scope, 'HOME');
  return (user === '+' ? scope.cwd : home) + text.slice(prefix.length);
}

function expand(word: Word, quoted: boolean, scope: Scope): string {
  spend(scope, 1);
  if (!word.parts) spendOnText(scope, word.value);
  const text = word.parts ? expandParts(word.parts, quoted, scope) : word.value;
  if (word.text.startsWith('~')) return expandTilde(text, scope);
  const key = /^\w+=(?=~)/.exec(word.text)?.[0];
  return key ? key + expandTilde(text.slice(key.length), scope) : text;
}

/** A word where the shell does not split: an assignment's value or a redirection's target. */
export function expandText(word: Word, scope: Scope): string {
  return expand(word, true, scope).replaceAll(SPLIT, ' ');
}

/** The arguments that a word becomes. Globs stay as they are, to be judged as patterns. */
export function expandWord(word: Word, scope: Scope): string[] {
  const text = expand(word, false, scope);
  if (!word.parts) return [text];
  if (text === '') return /^["'](?!\$\{?(?:@|\w+\[@))/.test(word.text) ? [''] : [];
  const fields = text.split(SPLIT).filter(Boolean);
  spend(scope, fields.length);
  if (!word.parts.some(({ type }) => type === 'BraceExpansion' || type === 'ExtendedGlob')) return fields;
  return fields.flatMap((field) => {
    const words = expandBraces(field);
    spend(scope, words.length);
    spendOnText(scope, words.join());
    return words.map((each) => (each.startsWith('~') ? expandTilde(each, scope) : each));
  });
}
