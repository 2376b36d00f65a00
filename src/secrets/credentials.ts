import { type Span, spanAtEnd } from './span.ts';
import { isPlaceholder, looksRandom } from './values.ts';

// Secrets with no shape of their own, known by what stands before them. Each pattern ends with the secret.

const URL_PASSWORD = /:\/\/(?:[^\s/:@'"]{0,200}:(?!\d{1,5}[?#,])([^\s/'"]{1,400})|([A-Za-z\d]{24,200}))(?=@[\w[])/g;
const HEADER =
  /\b(?:(?:authorization|cookie)\\?["']?[ \t]?[:=][ \t]?\\?["']?(?:(?:bearer|basic|token|digest|bot) |[\w.-]{1,40}=)?|bearer )([\w.~+/%=-]{8,})/gi;
const PASSWORD_FLAG =
  /(?:\bcurl\b[^\n|;]{0,200}? (?:-u|--user) ?["']?[^\s:]{1,80}:|\bmysql\w{0,5} [^\n|;]{0,200}?(?<= )-p|\bsshpass -p ?)["']?([^\s"']{3,})/g;

const NAME =
  /passw(?:or)?d|passphrase|[_-]pass|_pwd|secret(?:_key_base)?|token|credentials?|_auth|_key|(?:api|access|account|auth|secret|private|signing|encryption|master|license)[_-]?key|[?&](?:sig|signature|key)/;
const OPERATOR = /\\?["']?[ \t]{0,3}(?::=|=>|[:=])[ \t]{0,3}| (?<=--[a-z-]{4,30} )/;
const VALUE = /\\?"([^"\\\n]+)|'([^'\n]+)|([^\s"'`&,;\\]+)/;
const ASSIGNMENT = new RegExp(`(${NAME.source})(${OPERATOR.source})(?:${VALUE.source})`, 'gi');
/** A call, a property, a path, or the rest of an operator. */
const CODE = /^[\w$.]+[([<]|^[a-z_$]\w*(?:\.[a-z_$][a-z_]*)+\W*$|^\.{0,2}\/[a-z]+\/|\.[a-z]{1,4}:\d|^[=:>]/i;
const KEYWORD = /^(?:undefined|null|none|nil|true|false|string|required|missing|password|secret|token)\W*$/i;
const SHORTEST_PASSWORD = 6;

/** `login(password=new_password)` passes a variable. */
function isArgument({ 0: whole, index, input }: RegExpExecArray, value: string): boolean {
  return /^[a-z_]+[,)]/.test(value + input.charAt(index + whole.length));
}

function isAssignedSecret(match: RegExpExecArray): boolean {
  const [, name = '', operator = '', double, single, bare] = match;
  const value = double ?? single ?? bare ?? '';
  if (value.length < SHORTEST_PASSWORD || isPlaceholder(value) || KEYWORD.test(value)) return false;
  if (bare !== undefined && (CODE.test(bare) || isArgument(match, bare))) return false;
  // `TOKEN=word` is a setting, where `token: word` may be prose or a parser's output.
  const isVariable = operator === '=' && name === name.toUpperCase();
  if (name.toLowerCase() === '_key') return isVariable && looksRandom(value);
  if (isVariable || looksRandom(value)) return true;
  if (!/pass|pwd/i.test(name)) return false;
  return operator === '=' || /\d/.test(value) || (bare === undefined && !value.includes(' '));
}

/** The last group that took part in a match. */
const secretOf = (match: RegExpExecArray): string => match.findLast(Boolean) ?? '';

function find(text: string, pattern: RegExp, kind: string, accept: (match: RegExpExecArray) => boolean): Span[] {
  return [...text.matchAll(pattern)].filter(accept).map((match) => spanAtEnd(match, secretOf(match), kind));
}

const isLiteral = (match: RegExpExecArray): boolean => !isPlaceholder(secretOf(match));
const isEncoded = (match: RegExpExecArray): boolean => looksRandom(secretOf(match)) || secretOf(match).endsWith('=');

export function findUrlPasswords(text: string): Span[] {
  return text.includes('://') && text.includes('@') ? find(text, URL_PASSWORD, 'password in a URL', isLiteral) : [];
}

export function findAssignedSecrets(text: string): Span[] {
  const isWorthSearching = /pass[wp"' :=]|pwd|secret|token|key|credential|_auth|[?&]sig/i.test(text);
  return isWorthSearching ? find(text, ASSIGNMENT, 'credential', isAssignedSecret) : [];
}

export function findCredentials(text: string): Span[] {
  return [
    ...findAssignedSecrets(text),
    ...(/authoriz|bearer|cookie/i.test(text) ? find(text, HEADER, 'credential', isEncoded) : []),
    ...(/curl|mysql|sshpass/.test(text) ? find(text, PASSWORD_FLAG, 'password', isLiteral) : []),
  ];
}
