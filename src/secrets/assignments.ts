import { type SecretKind, secretKindOf } from './names.ts';
import type { Span } from './span.ts';

/** A value that is given to a secret's name, in the syntax of any language or settings file. */
export interface Assignment extends Span<SecretKind> {
  name: string;
  /** All that stands between the name and the value's quote. */
  operator: string;
  value: string;
  quoted: boolean;
  /** The next few characters. */
  after: string;
}

/** A whole name that holds a word such as `password`. */
const NAME =
  /(?:pass|pw|secret|token|key|cred|auth|sig|login|salt|jwt|dsn|webhook|_pat)[\w-]{0,30}(?![\w-])(?<=([?&]?[\w.-]{1,80}))/;
const OPERATORS = [
  // name: string = "value"
  /: ?&?[a-z]{3,9} = (?=["'])/,
  // ${name:-value}
  /:-/,
  // name = value, "name": value, ['name'] => value
  /\\?["']?\]?[ \t]{0,40}(?::=|\?=|=>|=(?!=)|:(?![:?+]))[ \t]{0,40}/,
  // --name value, ENV NAME value
  / (?<=(?:--[a-z-]{2,30}|\s-password|\b(?:ENV|setenv|set -g?x) \w{1,60}) )/,
  // <name>value</name>
  />(?=[^<\n]{1,200}<\/)/,
  // define('name', 'value')
  /["'](?<=\(\s?["'][\w.-]{1,80}["']), ?(?=["'][^\n"']{1,200}["'] ?\))/,
  // key="name" value="value", and Kubernetes' name and value on two lines
  /["']?,?\s{1,40}(?<=(?:key|name)["']?[:=] ?["']?[\w.:-]{1,80}["']?,?\s{1,40})["']?value["']?[:=] ?/,
];
const NAME_AND_OPERATOR = new RegExp(`${NAME.source}(${OPERATORS.map(({ source }) => source).join('|')})`, 'gi');

// Each form ends with the value. A quote that is never closed runs to the end of its line.
const QUOTED =
  /^(?:\\"((?:[^"\\\n]|\\[^"\n])*)|[bru]?"((?:[^"\\\n]|\\"(?![,}\s])|\\[^"\n])*)|[bru]?'((?:[^'\\\n]|\\.|''(?=\w))*)|`([^`\n]*)|\{(?=[^}\n]*;[^}\n]*\})([^}\s]*))/;
const ELEMENT = /^[^<\n]*/;
/** Punctuation belongs to a bare value, unless the value ends with it or the next setting follows it. */
const BARE =
  /^(?:[^\s"'`&,;\\]|[&,;](?=[^\s&"'\\])(?![a-z_][\w.-]{0,40}(?: [a-z]{1,20})?[=:])|["'`](?=\w)|\\(?![nrt"']))*/i;
/** In YAML and INI files a value runs to the end of its line, spaces included. */
const SEVERAL_WORDS = /^[a-z]+(?: [\w!-]+)+(?=\r?$)/i;
const LINE_START = /(?:^|\n)[ \t-]*$/;

/** A value is judged by this much of it. Only one that is accepted is read whole, which keeps the search linear. */
const JUDGED_CHARS = 200;
const LONGEST_VALUE = 64 * 1024;

function readBare(line: string, operator: string, ownsLine: boolean): string {
  if (operator === '>') return ELEMENT.exec(line)?.[0] ?? '';
  return ((ownsLine && SEVERAL_WORDS.exec(line)) || BARE.exec(line))?.[0] ?? '';
}

function readValue(text: string, match: RegExpExecArray, kind: SecretKind, maxChars: number): Assignment {
  const [whole, name = '', operator = ''] = match;
  const from = match.index + whole.length;
  const [line = ''] = text.slice(from, from + maxChars).split('\n', 1);
  const nameStart = from - operator.length - name.length;
  const ownsLine = operator.endsWith(' ') && LINE_START.test(text.slice(Math.max(0, nameStart - 40), nameStart));
  const quoted = operator === '>' ? null : QUOTED.exec(line);
  const value = quoted?.findLast((form) => form !== undefined) ?? readBare(line, operator, ownsLine);
  const end = from + (quoted?.[0] ?? value).length;
  const after = text.slice(end, end + 3);
  return { name, kind, operator, value, quoted: quoted !== null, start: end - value.length, end, after };
}

/** The assignments to secrets' names that `accept` takes. */
export function findAssignments(text: string, accept: (assignment: Assignment) => boolean): Assignment[] {
  const found: Assignment[] = [];
  for (const match of text.matchAll(NAME_AND_OPERATOR)) {
    if (match.index + match[0].length < (found.at(-1)?.end ?? 0)) continue;
    const kind = secretKindOf(match[1] ?? '');
    if (kind && accept(readValue(text, match, kind, JUDGED_CHARS))) {
      found.push(readValue(text, match, kind, LONGEST_VALUE));
    }
  }
  return found;
}
