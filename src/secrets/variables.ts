import { orAbsent } from '../system/lenient-files.ts';
import { findCredentials, findUrlPasswords } from './credentials.ts';
import { isSecretName } from './names.ts';
import { findPrivateKeys } from './private-keys.ts';
import { findMatches, type Span, textsOf } from './span.ts';
import { findTokens } from './tokens.ts';

export type Variables = Record<string, string | undefined>;

const SHORTEST_LITERAL = 6;
const SWITCH = /^(?:|\d{1,5}|true|false|yes|no|on|off)$/i;
/** Values that ordinary output is full of, whatever variable holds them. */
const COMMON_WORD =
  /^(?:password|secret|postgres|default|example|testing|changeme|development|production|localhost|undefined|disabled|enabled|required|unused|dummy|placeholder)$/i;

/** Secrets that their form gives away, whatever they are called. */
export function findShapedSecrets(text: string): Span[] {
  return [...findTokens(text), ...findPrivateKeys(text), ...findUrlPasswords(text)];
}

export function isSecretVariable(name: string, value: string | undefined): boolean {
  if (value === undefined || SWITCH.test(value)) return false;
  return isSecretName(name) || findShapedSecrets(value).length > 0;
}

/** The forms in which a program is likely to print a value. */
function spellings(value: string): string[] {
  const lines = value.split(/[\r\n]+|\\n/).map((line) => line.trim());
  // Output is cut between lines, so each line of a longer value must be known alone.
  if (lines.length > 1) return [value, ...lines.filter((line) => line.length >= 8 && !line.startsWith('-----'))];
  const bytes = Buffer.from(value);
  return [
    value.trim(),
    JSON.stringify(value).slice(1, -1),
    encodeURIComponent(bytes.toString()),
    bytes.toString('base64').replace(/=+$/, ''),
  ];
}

/** A driver prints a URL's password as it decoded it. */
const decoded = (value: string): string => orAbsent(() => decodeURIComponent(value)) ?? value;

/** The users and databases that a text names. A password that is one of these, as in `shop:shop@db`, hides nothing. */
export function publicNames(text: string): Set<string> {
  const places = /(?:USER(?:NAME)?|_NAME|_DB|DATABASE)=["']?([a-z_-]+)\b|:\/\/([a-z_-]+)(?=:)/g;
  return new Set(textsOf(text, findMatches(text, places, 'name')));
}

/** The texts that must never be shown, given this environment. */
function secretLiterals(env: Variables): string[] {
  const variables = Object.entries(env);
  const all = variables.map(([, value]) => value).join('\n');
  const connections = all
    .split('\n')
    .filter((line) => /[=@]/.test(line))
    .join('\n');
  const values = [
    ...variables.filter(([name]) => isSecretName(name)).map(([, value = '']) => value),
    ...textsOf(all, findShapedSecrets(all)).flatMap((value) => [value, decoded(value)]),
    ...textsOf(connections, findCredentials(connections)),
  ].filter((value) => value.trim().length >= SHORTEST_LITERAL && !COMMON_WORD.test(value));
  if (values.length === 0) return [];
  const names = publicNames(variables.map((variable) => variable.join('=')).join('\n'));
  return [...new Set(values.filter((value) => !names.has(value)).flatMap(spellings))];
}

// Reading an environment costs more than searching a short text, so each is read once.
const literalsByEnv = new WeakMap<Variables, string[]>();

export function findVariableValues(text: string, env: Variables): Span[] {
  const literals = literalsByEnv.get(env) ?? secretLiterals(env);
  literalsByEnv.set(env, literals);
  const spans: Span[] = [];
  for (const literal of literals) {
    for (let start = text.indexOf(literal); start >= 0; start = text.indexOf(literal, start + literal.length)) {
      spans.push({ start, end: start + literal.length, kind: 'value of a secret variable' });
    }
  }
  return spans;
}
