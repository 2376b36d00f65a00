import { type Assignment, findAssignments } from './assignments.ts';
import { isSecretName } from './names.ts';
import { passwordArgumentsIn } from './password-arguments.ts';
import { findMatches, type Span, secretOf } from './span.ts';
import { isPlaceholder, looksGenerated, looksRandom } from './values.ts';

// Secrets with no shape of their own, known by what stands before them. Each pattern ends with the secret.

const URL_PASSWORD = /:\/\/(?:[^\s/:@'"]{0,200}:(?!\d{1,5}[?#,])([^\s/'"]{1,400})|([A-Za-z\d]{24,200}))(?=@[\w[])/g;
/** Generated passwords hold slashes, which people forget to encode. But a slash also follows a port or a drive letter. */
const URL_PASSWORD_WITH_SLASH =
  /:\/\/[\w.-]{0,100}:(?![\d${<]\w{0,30}[}>]?\/|\$\{)([^\s/@'"]{1,100}\/[^\s@'"]{1,100})(?<!\/)(?=@[a-z])/gi;
/** Go's MySQL driver and Oracle's take a password with no scheme before it. */
const DSN_PASSWORD =
  /(?<![\w.-])[\w.-]{1,80}:([^\s'"]{1,200})(?=@(?:tcp|unix)\()|(?:oracle:thin:|sqlplus )\w{1,80}\/([^\s'"@]{1,200})(?=@)/g;
const HEADER =
  /\b(?:(?:authorization|cookie)\\?["']?[ \t]?[:=][ \t]?\\?["']?(?:[a-z-]{3,12} |[\w.-]{1,40}=)?|bearer )([\w.~+/%=-]{8,})/gi;
const LATER_COOKIE = /; ?[\w.-]{1,40}=(?<=[Cc]ookie["']?:[^\n]{1,1000})([\w.~+/%=-]{16,})/g;
/** A name with a secret's word anywhere in it, and whatever follows it, in a setting or in a sentence. */
const MENTION =
  /(?:pass|secret|token|key|cred|auth|jwt|pat|signature)[\w-]{0,30}(?![\w-])(?<=([\w-]{1,80}))(\\?["']?(?: (?:is|was|provided))?[ \t:=>]{1,20}\\?["']?)((?![:=>])[^\s"'`&,;\\]{8,})/gi;

const CALL = /^[a-z_$][\w$.]*[([<](?:.*[)\]>{[(]\}?|[a-z_.[]*|["'].*)$|^[a-z_$.]+[([]\w*[)\]][.)]/i;
const PROPERTY = /^[a-z_$]\w*(?:(?:\)?\??\.|::\$?)[a-z_$][a-z_]*)+\W*$/i;
/** A path, a place in a file, a URL, a structure, or the rest of an operator. */
const OTHER_CODE = /^\.{0,2}\/[a-z]+\/|\.[a-z]{1,4}:\d|^[a-z]+:\/\/|^[=:>{[(]/i;
const KEYWORD =
  /^(?:undefined|null|none|nil|true|false|string|bytes|boolean|number|object|unknown|(?:Secret)?Str|required|optional|missing|invalid|incorrect|expired|mismatch|expected|failed|passed|skipped|pending|password|secret|token)\W*$/i;
const PARSER_TOKEN = /^(?:(?:[A-Z][a-z]{2,12}){1,4}\d{0,3}|\d+\.\d+\.\d[\w.-]{0,12})$/;
/** What follows a flag's name in a sentence about it, or in its help. */
const PROSE = /^(?:-|[A-Z_]+$|(?:requires|option|argument|cannot|should|instead|\w+ing)\W*$)/;
/** Several words that speak of a password, as a form's error does, or the code after a prompt such as "Password: ". */
const MESSAGE =
  /^[\s),;+]|\b(?:is|are|was|must|should|not|no|cannot|can't|too|the|your|be|to|of|in|or|for|at least|required|invalid|failed|passwords?)\b|[=|(]/i;
/** `login(password=new_password)` and `{ pass: userPass }` pass a variable. */
const VARIABLE = /^@?[a-z_]*(?:pass|pwd|pw|secret|hash|token)[a-z_]*[)}\]]*$/i;
/** What a test runner puts after "pass": a count, a share, a time, or a test's name or file. */
const TEST_RESULT = /^[\d.,/%]+(?:m?s)?\W*$|^(?:test|should)|\.[a-z]{1,4}$|::|^[\w.-]+(?:\/[a-z_.-]+)+$/i;
const FOLDER = /^(?:[/~]|\.\.?\/|[a-z]:[\\/])/i;
const SHORTEST_PASSWORD = 4;
const SHORTEST_WORD = 6;

function isCode(value: string): boolean {
  const start = value.slice(0, 200);
  return CALL.test(start) || PROPERTY.test(start) || OTHER_CODE.test(start);
}

/** `pass` is also a test's result, and `pwd` a folder. */
function meansSomethingElse({ name, operator, value, quoted }: Assignment): boolean {
  if (/pwd$/i.test(name) || value.startsWith('/run/secrets/')) return FOLDER.test(value);
  if (!/(?:^|tests?_|num_|total_|\W)pass$/i.test(name)) return false;
  if (quoted) return /^[\d.]+[/%]/.test(value);
  if (value.includes(' ')) return true;
  return TEST_RESULT.test(value) || (name === 'PASS' && operator.includes(':'));
}

function isPassword(assignment: Assignment): boolean {
  const { operator, value, quoted, after } = assignment;
  if (value.length < (/^(?:[a-z]+|\d+)\W?$/i.test(value) ? SHORTEST_WORD : SHORTEST_PASSWORD)) return false;
  if (meansSomethingElse(assignment)) return false;
  if (value.includes(' ')) return !MESSAGE.test(value);
  if (quoted || operator.endsWith('>')) return true;
  if (operator === ' ') return !PROSE.test(value);
  const isArgument =
    /^[a-z_]+\)/.test(value) || (operator === '=' && /^[a-z_]+$/.test(value) && after.startsWith(', '));
  if (VARIABLE.test(value) && (isArgument || operator.endsWith(' '))) return false;
  if (/^[=:]$/.test(operator) || /[^a-z_.,:)}\]]/i.test(value)) return true;
  // A plain word that more words follow is the start of a sentence.
  return !/^ +[\w=|(]/.test(after);
}

function isAssignedSecret(assignment: Assignment): boolean {
  const { name, kind, operator, value, quoted } = assignment;
  if (kind === 'unsure' || isPlaceholder(value) || KEYWORD.test(value)) return false;
  const isVariable = operator === '=' && name === name.toUpperCase();
  if (!quoted && isCode(value) && !(isVariable && kind === 'password')) return false;
  if (kind === 'password') return isPassword(assignment);
  if (value.length < SHORTEST_WORD) return false;
  // `TOKEN=word` is a setting, where `token: word` may be prose or a parser's output.
  if (isVariable) return true;
  return looksRandom(value) && !(name.endsWith('token') && operator !== '=' && !quoted && PARSER_TOKEN.test(value));
}

function isMentionedSecret([, name = '', operator, value = '']: RegExpExecArray): boolean {
  if (!isSecretName(name) && !/-signature$/i.test(name)) return false;
  if (isCode(value) || isPlaceholder(value) || value.includes('://')) return false;
  // A plain `key` before a hash is a cache's or a map's.
  if (/^keys?$/i.test(name)) return looksGenerated(value) && /[A-Z]/.test(value);
  return operator === '=' && name === name.toUpperCase() ? looksRandom(value) : looksGenerated(value);
}

const isLiteral = (match: RegExpExecArray): boolean => !isPlaceholder(secretOf(match));
const isEncoded = (match: RegExpExecArray): boolean => looksRandom(secretOf(match)) || secretOf(match).endsWith('=');

export function findUrlPasswords(text: string): Span[] {
  if (!text.includes('://') || !text.includes('@')) return [];
  const patterns = [URL_PASSWORD, URL_PASSWORD_WITH_SLASH];
  return patterns.flatMap((pattern) => findMatches(text, pattern, 'password in a URL', isLiteral));
}

export function findAssignedSecrets(text: string): Span[] {
  if (!/pass(?!e[ds]|ing)|pw|secret|token|key|credential|auth|jwt|sonar|_pat\b|[?&-]sig/i.test(text)) return [];
  return [
    ...findAssignments(text, isAssignedSecret).map(({ start, end }) => ({ start, end, kind: 'credential' })),
    ...findMatches(text, MENTION, 'credential', isMentionedSecret),
  ];
}

/** Every tool call is redacted, so the costly patterns are compiled only for a text that they could match. */
export function findCredentials(text: string): Span[] {
  return [
    ...findAssignedSecrets(text),
    ...(/authoriz|bearer|cookie/i.test(text) ? findMatches(text, HEADER, 'credential', isEncoded) : []),
    ...(text.includes('ookie') ? findMatches(text, LATER_COOKIE, 'credential', isEncoded) : []),
    ...(/@tcp|@unix|oracle:|sqlplus/.test(text) ? findMatches(text, DSN_PASSWORD, 'password', isLiteral) : []),
    ...passwordArgumentsIn(text).flatMap((pattern) => findMatches(text, pattern, 'password', isLiteral)),
  ];
}
