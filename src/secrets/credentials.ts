import { type Span, spanAtEnd } from './span.ts';

/** Secrets with no shape of their own, known by what stands before them. */

const URL_PASSWORD = /:\/\/[^\s/:@'"]{0,200}:([^\s/'"]{1,400})(?=@[\w[])/g;
const HEADER =
  /\b(?:(?:authorization|cookie)\\?["']?[ \t]?[:=][ \t]?\\?["']?(?:(?:bearer|basic|token|digest|bot) |[\w.-]{1,40}=)?|bearer )([\w.~+/%=-]{8,})/gi;
const ASSIGNMENT =
  /(passw(?:or)?d|passphrase|[_-]pass|_pwd|secret(?:_key_base)?|token|credentials?|_auth|(?:api|access|account|auth|secret|private|signing|encryption|master|license)[_-]?key|[?&]sig(?:nature)?|[?&]key)(\\?["']?[ \t]{0,3}(?::=|=>|[:=])[ \t]{0,3}|(?<=--[a-z-]{4,30}) )(?:\\?"([^"\\\n]{1,400})|'([^'\n]{1,400})|([^\s"'`&,;\\]+))/gi;
const PASSWORD_FLAG =
  /(?:\bcurl\b[^\n|;]{0,200}? (?:-u|--user) ?["']?[^\s:]{1,80}:|\bmysql\w{0,5} [^\n|;]{0,200}?(?<= )-p|\bsshpass -p ?)["']?([^\s"']{3,})/g;

/** A reference to a secret, or a mask in its place. */
export function isPlaceholder(value: string): boolean {
  return /^(?:\$[{(A-Z_]|\$[a-z_]+$|[<{[%*]|\.\.\.|x{4,}$)/.test(value);
}

function looksRandom(value: string): boolean {
  if (value.length < 8 || /\s/.test(value)) return false;
  if (/\d/.test(value)) return /[A-Za-z]/.test(value) || value.length >= 16;
  const capitals = value.replace(/[^A-Z]/g, '').length;
  return value.length >= 16 && capitals * 4 >= value.length && /[a-z]/.test(value);
}

const CODE = /^[\w$.]+[([<]|^[a-z_$]\w*(?:\.[a-z_$][a-z_]*)+\W*$|^\.{0,2}\/[a-z]+\/|\.[a-z]{1,4}:\d|^[=:>]/i;
const KEYWORD = /^(?:undefined|null|none|nil|true|false|string|required|missing|password|secret|token)\W*$/i;

function isAssignedSecret([, name = '', operator = '', double, single, bare]: RegExpExecArray): boolean {
  const value = double ?? single ?? bare ?? '';
  if (isPlaceholder(value) || KEYWORD.test(value) || (bare !== undefined && CODE.test(bare))) return false;
  const isPassword = /pass|pwd/i.test(name);
  // `TOKEN=word` and `--password word` are settings, where `token: word` may be prose or a parser's output.
  const isSetting =
    (operator === '=' && (isPassword || name === name.toUpperCase())) || (operator === ' ' && isPassword);
  if (isSetting || (isPassword && bare === undefined)) return value.length >= 6;
  return looksRandom(value) || (isPassword && value.length >= 6 && /\d/.test(value));
}

export function findUrlPasswords(text: string): Span[] {
  if (!text.includes('://') || !text.includes('@')) return [];
  return [...text.matchAll(URL_PASSWORD)]
    .filter(([, password = '']) => !isPlaceholder(password))
    .map((match) => spanAtEnd(match, match[1] ?? '', 'password in a URL'));
}

export function findCredentials(text: string): Span[] {
  if (!/pass|pwd|secret|token|key|credential|auth|bearer|cookie|sig|curl|mysql/i.test(text)) return [];
  const matches = [
    ...[...text.matchAll(HEADER)].filter(([, value = '']) => looksRandom(value) || value.endsWith('=')),
    ...[...text.matchAll(ASSIGNMENT)].filter(isAssignedSecret),
    ...[...text.matchAll(PASSWORD_FLAG)].filter(([, value = '']) => !isPlaceholder(value)),
  ];
  return matches.map((match) => spanAtEnd(match, match.findLast(Boolean) ?? '', 'credential'));
}
