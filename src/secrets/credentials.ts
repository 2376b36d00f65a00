import { findPasswordArguments } from './commands.ts';
import { isSecretName } from './names.ts';
import { findMatches, type Span, secretOf } from './span.ts';
import { isPlaceholder, looksGenerated, looksRandom } from './values.ts';

// Secrets with no shape of their own, known by what stands before them. Each pattern ends with the secret.

const URL_PASSWORD = /:\/\/(?:[^\s/:@'"]{0,200}:(?!\d{1,5}[?#,])([^\s/'"]{1,400})|([A-Za-z\d]{24,200}))(?=@[\w[])/g;
/** Generated passwords hold slashes, which people forget to encode. A port or a drive is followed by one too. */
const URL_PASSWORD_WITH_SLASH =
  /:\/\/[\w.-]{0,100}:(?![\d${<]\w{0,30}[}>]?\/|\$\{)([^\s/@'"]{1,100}\/[^\s@'"]{1,100})(?<!\/)(?=@[a-z])/gi;
/** A line of YAML that holds nothing else, where even a plain word is the password. */
const PASSWORD_LINE = /^[ \t-]{0,40}[\w.]{0,40}passw(?:or)?d: {1,20}([a-z]{6,100})(?=\r?$)/gim;
const HEADER =
  /\b(?:(?:authorization|cookie)\\?["']?[ \t]?[:=][ \t]?\\?["']?(?:[a-z-]{3,12} |[\w.-]{1,40}=)?|bearer )([\w.~+/%=-]{8,})/gi;
const LATER_COOKIE = /; ?[\w.-]{1,40}=(?<=[Cc]ookie["']?:[^\n]{1,1000})([\w.~+/%=-]{16,})/g;
/** A name with a secret's word anywhere in it, and whatever follows it, in a setting or in a sentence. */
const MENTION =
  /(?:pass|secret|token|key|cred|auth|jwt|pat|signature)[\w-]{0,30}(?![\w-])(?<=([\w-]{1,80}))(\\?["']?(?: (?:is|was|provided))?[ \t:=>]{1,20}\\?["']?)((?![:=>])[^\s"'`&,;\\]{8,})/gi;

const NAME =
  /passw(?:or)?d|passphrase|[_-]pass|[_;]pwd|secret(?:_key_base)?|token|credentials?|_auth|sonar\.login|(?:api|access|account|auth|secret|private|signing|encryption|master|license)[_-]?key|[?&](?:sig|signature|key)/;
const OPERATOR = /\\?["']?[ \t]{0,20}(?::=|=>|[:=])[ \t]{0,20}| (?<=--[a-z-]{4,30} | -password )|>(?=[^\s<]{1,200}<\/)/;
const VALUE =
  /\\"([^"\\\n]+)|"((?:[^"\\\n]|\\"(?![,}\s])){1,9000})|'([^'\n]+)|((?<=>)[^\s<]+(?=<\/)|(?:[^\s"'`&,;\\]|&(?=[^\s&])(?![\w.-]{1,40}[=;])){1,9000})/;
const ASSIGNMENT = new RegExp(`(${NAME.source})(${OPERATOR.source})(?:${VALUE.source})`, 'gi');
/** A call, a property, a path, or the rest of an operator. */
const CODE = /^[\w$.]+[([<]|^[a-z_$]\w*(?:\.[a-z_$][a-z_]*)+\W*$|^\.{0,2}\/[a-z]+\/|\.[a-z]{1,4}:\d|^[=:>]/i;
const KEYWORD = /^(?:undefined|null|none|nil|true|false|string|required|missing|password|secret|token)\W*$/i;
const PARSER_TOKEN = /^(?:(?:[A-Z][a-z]{2,12}){1,4}\d{0,3}|\d+\.\d+\.\d[\w.-]{0,12})$/;
/** What follows a flag's name in a sentence about it, or in its help. */
const PROSE = /^(?:-|[A-Z_]+$|(?:requires|option|argument|cannot|should|instead|\w+ing)\W*$)/;
const SHORTEST_PASSWORD = 6;

/** `login(password=new_password)` passes a variable. */
function isArgument({ 0: whole, index, input }: RegExpExecArray, value: string): boolean {
  return /^[a-z_]+[,)]/.test(value + input.charAt(index + whole.length));
}

function isAssignedSecret(match: RegExpExecArray): boolean {
  const [, name = '', operator = '', ...forms] = match;
  const value = secretOf(match);
  const bare = forms.at(-1);
  if (value.length < SHORTEST_PASSWORD || isPlaceholder(value) || KEYWORD.test(value)) return false;
  if (bare !== undefined && (CODE.test(bare) || isArgument(match, bare))) return false;
  // `TOKEN=word` is a setting, where `token: word` may be prose or a parser's output.
  const isVariable = operator === '=' && name === name.toUpperCase();
  if (name === 'token' && operator !== '=' && bare !== undefined && PARSER_TOKEN.test(bare)) return false;
  if (isVariable || looksRandom(value)) return true;
  if (!/pass|pwd/i.test(name)) return false;
  if (operator === ' ') return !PROSE.test(value);
  return operator === '=' || operator === '>' || /\d/.test(value) || (bare === undefined && !value.includes(' '));
}

function isMentionedSecret([, name = '', operator, value = '']: RegExpExecArray): boolean {
  if (!isSecretName(name) && !/-signature$/i.test(name)) return false;
  if (CODE.test(value) || isPlaceholder(value) || value.includes('://')) return false;
  // A plain `key` before a hash is a cache's or a map's.
  if (/^keys?$/i.test(name)) return looksGenerated(value) && /[A-Z]/.test(value);
  return operator === '=' && name === name.toUpperCase() ? looksRandom(value) : looksGenerated(value);
}

const isLiteral = (match: RegExpExecArray): boolean => !isPlaceholder(secretOf(match));
const isEncoded = (match: RegExpExecArray): boolean => looksRandom(secretOf(match)) || secretOf(match).endsWith('=');

export function findUrlPasswords(text: string): Span[] {
  return text.includes('://') && text.includes('@')
    ? [URL_PASSWORD, URL_PASSWORD_WITH_SLASH].flatMap((pattern) =>
        findMatches(text, pattern, 'password in a URL', isLiteral),
      )
    : [];
}

export function findAssignedSecrets(text: string): Span[] {
  if (!/pass[wp"' :=]|pwd|secret|token|key|credential|auth|jwt|sonar|_pat\b|[?&-]sig/i.test(text)) return [];
  return [
    ...findMatches(text, ASSIGNMENT, 'credential', isAssignedSecret),
    ...findMatches(text, MENTION, 'credential', isMentionedSecret),
  ];
}

export function findCredentials(text: string): Span[] {
  return [
    ...findAssignedSecrets(text),
    ...(/authoriz|bearer|cookie/i.test(text) ? findMatches(text, HEADER, 'credential', isEncoded) : []),
    ...(text.includes('ookie') ? findMatches(text, LATER_COOKIE, 'credential', isEncoded) : []),
    ...(/passw/i.test(text)
      ? findMatches(text, PASSWORD_LINE, 'credential', (match) => !KEYWORD.test(secretOf(match)))
      : []),
    ...findPasswordArguments(text),
  ];
}
