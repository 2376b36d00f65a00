import { findMatches, type Span, secretOf } from './span.ts';
import { isPlaceholder } from './values.ts';

/** The rest of one command, up to a flag. */
const UP_TO = String.raw`\b[^\n|;]{0,200}? `;
const PASSWORD = String.raw`["']?((?<=")[^"\n]{3,}|(?<=')[^'\n]{3,}|(?!-)[^\s"']{3,})`;

/** Where programs and languages take a password: texts of which the line holds one, and what stands before it. */
const PLACES: [marks: string, before: string][] = [
  ['curl', String.raw`\bcurl${UP_TO}(?:-u ?|--user[ =])["']?[^\s:]{0,80}:`],
  ['curl', String.raw`\bcurl${UP_TO}(?:-u ?|--user[ =])(?=["']?[^\s:]{16,200}:["']?(?:\s|$))`],
  ['http |https ', String.raw`\bhttps?(?= )${UP_TO}(?:-a|--auth) [^\s:]{1,80}:`],
  ['mysql|mariadb', String.raw`\b(?:mysql|mariadb)\w{0,5}${UP_TO}-p`],
  ['sshpass', String.raw`\bsshpass -p ?`],
  [
    ' login|mongo',
    String.raw`(?:\b(?:docker|podman|az|oc|cf|registry) login|(?<![\w/:=-])mongo(?:sh|dump|restore)(?= ))${UP_TO}-p `,
  ],
  ['redis-cli', `redis-cli${UP_TO}-a `],
  ['sqlcmd', `sqlcmd${UP_TO}-P `],
  ['gh secret', `gh secret set${UP_TO}(?:-b|--body) `],
  ['--password-stdin', String.raw`\becho (?=\S{3,200} ?\|[^\n|]{0,200}--password-stdin)`],
  [' pass:', ' -pass(?:in|out)? pass:'],
  ['storepass|keypass', ' -(?:store|key)pass '],
  ['machine ', String.raw`\bmachine \S{1,200}\s{1,9}login \S{1,80}\s{1,9}password `],
  ['requirepass|masterauth', String.raw`\b(?:requirepass|masterauth) `],
  ["IDENTIFIED BY '|PASSWORD '", "(?:IDENTIFIED BY|PASSWORD) (?=')"],
];

export function findPasswordArguments(text: string): Span[] {
  return PLACES.filter(([marks]) => marks.split('|').some((mark) => text.includes(mark))).flatMap(([, before]) =>
    findMatches(text, new RegExp(before + PASSWORD, 'g'), 'password', (match) => !isPlaceholder(secretOf(match))),
  );
}
