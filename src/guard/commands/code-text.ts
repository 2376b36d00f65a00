import path from 'node:path';
import { UNKNOWN } from '../../shell/marks.ts';
import type { Scope } from '../interpret/scope.ts';
import { variable } from '../interpret/variables.ts';

/** Code in which each string is replaced by its number in quotes, so that words in strings are not taken for calls. */
export interface Code {
  masked: string;
  strings: string[];
  backticks: string[];
  /** The expression that each variable was last given, or that it loops over. */
  bindings: Map<string, string>;
  scope: Scope;
}

const STRING_OR_COMMENT =
  /"""[\s\S]*?(?:"""|$)|'''[\s\S]*?(?:'''|$)|"(?:[^"\\\n]|\\.)*"?|'(?:[^'\\\n]|\\.)*'?|`[^`]*`?|(?<=^|\s)(?:#|\/\/) .*/g;
const BINDING =
  /\b(\w+) ?= ?(?![=>])(?=([^;\n]{1,200}))|\bfor ?\(?(?:const |let )?(\w+)(?:, ?\w+){0,2} (?:in|of) (?=([^;:\n)]{1,200}\)?(?:\.r?glob\([^)]{0,20})?))/g;
const MAX_EXPRESSION_CHARS = 400;
const MAX_INDIRECTION = 4;

export function readCode(text: string, scope: Scope, operands: string[]): Code {
  const code: Code = { masked: '', strings: [], backticks: [], bindings: new Map(), scope };
  code.masked = text.replace(STRING_OR_COMMENT, (token) => {
    if (/^[#/]/.test(token)) return '';
    const quote = /^(?:"""|''')/.test(token) ? 3 : 1;
    const value = token.slice(quote, -quote).replace(/\\(["'])/g, '$1');
    if (token.startsWith('`')) code.backticks.push(value);
    return `"${code.strings.push(value) - 1}"`;
  });
  code.masked = code.masked
    .replace(/\b[rbfu]{1,2}(?="\d)/g, '')
    .replace(
      /\b(?:process|sys)\.argv\[(\d)\]/g,
      (_, position) => `"${code.strings.push(operands[position - 1] ?? UNKNOWN) - 1}"`,
    );
  for (const [, name, value, item, list] of code.masked.matchAll(BINDING)) {
    code.bindings.set(name ?? item ?? '', value ?? list ?? '');
  }
  return code;
}

export function stringsIn(code: Code, expression: string): string[] {
  return [...expression.matchAll(/"(\d+)"/g)].map(([, index]) => code.strings[Number(index)] ?? '');
}

/** The arguments of the call whose name ends at `position`. */
export function argumentsAt(code: Code, position: number): string[] {
  const args = [''];
  let depth = 0;
  for (const character of code.masked.slice(position + 1, position + MAX_EXPRESSION_CHARS)) {
    if ('([{'.includes(character)) depth++;
    else if (')]}'.includes(character)) depth--;
    if (depth < 0 || (depth === 0 && character === ';')) break;
    if (depth === 0 && character === ',') args.push('');
    else args[args.length - 1] += character;
  }
  return args.map((arg) => arg.trim());
}

/** What a method is called on: `Path("x")` or `file`. */
export function receiverAt(code: Code, position: number): string {
  const before = code.masked.slice(Math.max(0, position - 80), position - 1);
  return /\b\w+(?:\([^()]*\))?$|\((?:[^()]|\([^()]*\))*\)$/.exec(before)?.[0] ?? '';
}

const HOME_FOLDER = /homedir|\.home\b|\bHOME\b/;
const OWN_FOLDER = /cwd\(|\.pwd\b|__dirname/;
/** A temp folder, or text that is computed in a way that is not followed. */
const OPAQUE = /te?mpdir|mkd?s?temp|tempfile|\.(?:split|replace|sub|format|[lr]?strip|slice|with_\w+)\b/i;
/** A variable that is an operand, as opposed to a module, a function or a keyword argument. */
const VARIABLE = /(?<![\w."])(?!__dirname|glob\b)[A-Za-z_]\w*(?![\w(.=[{])/g;

function pathsOfVariable(code: Code, name: string, indirection: number): string[] {
  const listed = /(\[[^[\]]*\])\.(?:forEach|map|each)/.exec(code.masked.slice(0, MAX_EXPRESSION_CHARS))?.[1];
  const bound = code.bindings.get(name) ?? listed;
  return bound === undefined ? [] : pathsOf(code, bound, indirection + 1);
}

/** The paths or globs that an expression stands for; none when it cannot be told. */
export function pathsOf(code: Code, expression: string, indirection = 0): string[] {
  if (indirection > MAX_INDIRECTION || OPAQUE.test(expression)) return [];
  const home = variable(code.scope, 'HOME');
  const parts = stringsIn(code, expression).flatMap((text) => (text === 'HOME' ? [] : text.replace(/^~/, () => home)));
  if (/^[[(]/.test(expression) && !expression.includes('/')) return parts;
  if (/rglob/.test(expression)) parts.splice(-1, 0, '**');
  if (/listdir|readdir|iterdir|walk/.test(expression)) parts.push('*');
  const isAtHome = HOME_FOLDER.test(expression) || stringsIn(code, expression).includes('HOME');
  const hasBase = isAtHome || OWN_FOLDER.test(expression);
  if (hasBase) parts.unshift(isAtHome ? home : '.');

  const [name, ...others] =
    expression.match(VARIABLE)?.filter((word) => !/^(?:True|False|true|false|await)$/.test(word)) ?? [];
  if (!name) {
    const startsUnknown = /^[^"]*\+/.test(expression) && !hasBase;
    return parts.length === 0 || startsUnknown ? [] : [path.join(...parts)];
  }
  const leads = !/^[^"]*(?:"|__dirname|cwd\(|homedir)/.test(expression.slice(0, expression.lastIndexOf(name)));
  // With a second variable, only a listing of a whole folder still says what is hit.
  const heads = pathsOfVariable(code, name, indirection).filter((head) => others.length === 0 || head.endsWith('*'));
  // A folder's entries are bare names, so the folder may be written again in front of one.
  return heads.map((head) => (leads ? path.join(head, ...parts) : path.join(...parts, path.basename(head))));
}
