import { type Assignment, findAssignments } from './assignments.ts';
import type { SecretKind } from './names.ts';
import { findMatches, type Span } from './span.ts';
import { isPlaceholder, looksGenerated } from './values.ts';

/** A value in a credentials file that may be a secret. `unnamed` ones look generated, but have no secret's name. */
export type FileValue = Span<SecretKind | 'unnamed'>;

/** Formats that give a password no `=` or `:`, by the end of the file's name. */
const PASSWORD_PLACES: [file: RegExp, password: RegExp][] = [
  [/(?:netrc|authinfo|msmtprc)$/i, /\bpassword\s{1,40}(?:"([^"\n]+)|(\S+))/g],
  [/pgpass(?:\.conf)?$/i, /^(?!#)(?:[^:\n]{1,300}:){4}([^\r\n]+)/gm],
  [/\.yarnrc$/i, /_(?:authToken|auth|password)" "?([^"\s]+)/g],
  [/\.bundle\/config$/i, /^BUNDLE_\w{1,200}: "?[^\s":]{1,200}:(?!\/\/)([^"\s]+)/gm],
  // The file is nothing but the secret.
  [/(?:^|\/)\.?[\w-]+(?:\.txt|\.key|\.secret)?$/i, /^(?=[^\s=:]+=*\s*$)\S+/g],
];
/** A value that is encrypted, or that says where the secret is kept. */
const KEPT_ELSEWHERE =
  /^(?:ENC[[(]|encrypted:|\{cipher\}|[!*&]\w+$|[|>][+-]?$|[a-z][\w+]*:\/\/|arn:|projects\/|vault:|~\/|\.{0,2}\/[a-z.]+\/)/;
const EXPRESSION = /^[\w.:]+\(.*[)"']|^[\w.]+[([]$|^[{[]$|^(?:var|local|data|process|os|env)\./;
const PUBLIC_NAME = /public|publishable|anon|site_?key/i;
const ENCODED_RUN = /(?<![\w+-])[\w+-]{16,}={0,2}/g;
/** The name of an identifier or a checksum, on the line before such a value. */
const NOT_SECRET =
  /(?:(?:\b|_)(?:ids?|ID|sha\d*|hash|rev|ref|commit|uses|image|url|mac|recipient)|Id|public\w*|PUBLIC\w*)["']?\s*[:=]/;

function isLiteral({ name, value, quoted }: Assignment): boolean {
  if (value === '' || PUBLIC_NAME.test(name) || isPlaceholder(value) || KEPT_ELSEWHERE.test(value)) return false;
  return quoted || !EXPRESSION.test(value);
}

function isUnnamedSecret({ 0: run, index, input }: RegExpExecArray): boolean {
  const [line = ''] = input
    .slice(Math.max(0, index - 200), index)
    .split('\n')
    .slice(-1);
  return looksGenerated(run) && !NOT_SECRET.test(line) && !/ENC[[(]|encrypted:/.test(line);
}

/** The values in a credentials file. The file's name marks them as secrets, so they need not look generated. */
export function findFileValues(text: string, file: string): FileValue[] {
  const passwords = PASSWORD_PLACES.filter(([name]) => name.test(file))
    .flatMap(([, pattern]) => findMatches(text, pattern, 'password'))
    .filter(({ start, end }) => !isPlaceholder(text.slice(start, end)));
  return [
    ...findAssignments(text, isLiteral),
    ...passwords,
    ...findMatches(text, ENCODED_RUN, 'unnamed', isUnnamedSecret),
  ];
}
