import { memoize } from './memoize.ts';

// Takes out of an error what changes from one occurrence to the next, and keeps what tells two causes apart.

/** A URL, or a word with a digit or a slash. Starting only at a word's first character keeps the search linear. */
const SUSPECT =
  /(?<![^\s'"`()[\]{}<>,;=])(?:[a-z+]{2,12}:\/\/[^\s'"`()<>]*|[^\s'"`()[\]{}<>,;=\d/\\]*[\d/\\][^\s'"`()[\]{}<>,;=]*)/g;
/** An id that happens to have no digit: after a label, from mktemp, in hex, or at the end of a pod's name. */
const LETTER_ID =
  /((?:\b|_)(?:id|ID|Id|uuid|nonce)["']?[=:] ?["']?|\b(?:req|txn|sess|msg|trace)_|\btmp\.)[\w#-]+|\b[a-f]{7,}\b|(?<=#-)[b-df-hj-np-tv-z]{5}\b/g;
const CALENDAR =
  /\b(?:Mon|Tue|Wed|Thu|Fri|Sat|Sun|Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec|[AP]M)\b,? *|(?<=#) ?(?:[mµn]s|s|sec|seconds?|min|minutes?)\b/g;
const URL_HOST = /^[a-z+]{2,12}:\/\/[^/:]*/;
const PATH = /^(?:[.~]{0,2}[/\\]|[A-Za-z]:[/\\]|\$\w+\/)|[/\\].*[/\\]|\.[A-Za-z]\w{0,5}(?::|\.?$)/;
const UUID = /[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}/gi;
const PART_WITH_DIGIT = /(?<![A-Za-z\d])[A-Za-z]*\d(?:[A-Za-z\d]|[.:]\d)*/g;
const ERROR_CODE = /^(?:[A-Z]{1,6}\d{1,5}|ORA-\d+)[:.]?$/;
/** What is missing is a name, digits and all: psycopg2, python3. */
const BEFORE_NAME = /(?:module|package|named|script:?|reading|property|attribute|name) ['"`]$/;
const AFTER_NAME = /^ (?:command not|not found|is not (?:defined|a ))/;
const HTTP_STATUS = /^(?:40[0-9]|41[035]|42[29]|50[0-4])[:.]?$/;
const BEFORE_ID = /(?:id|port|line|user|job|task|order|row|item|process|in|after|took|#)[:= ]{1,2}$/i;
const BEFORE_CODE = /(?:code|status|errno|signal|sqlstate|error)["']?[:= ]{1,2}["']?$/i;
const BEFORE_VALUE =
  /(?:expected|received|actual|got|want|wanted|left|right|assert|equal|to be|but was|assertionerror|[=!]=)[:= ]{1,3}[<'"]?$/i;
const NUMBER = /^-?\d{1,7}(?:\.\d+)?[:.]?$/;

/** Statuses, exit codes and the values of an assertion are the cause itself; other numbers are ids, ports or times. */
function isMeaningful(number: string, before: string): boolean {
  if (HTTP_STATUS.test(number)) return !BEFORE_ID.test(before);
  return BEFORE_CODE.test(before) || BEFORE_VALUE.test(before);
}

function normalizeWord(word: string, offset: number, text: string): string {
  const before = text.slice(Math.max(0, offset - 18), offset);
  if (NUMBER.test(word)) return isMeaningful(word, before) ? word : '#';
  if (word.includes('/') || word.includes('\\')) {
    const host = URL_HOST.exec(word)?.[0];
    if (host) return host.replace(PART_WITH_DIGIT, '#');
    // `@scope/name`, `origin/main` and the import `./cart` are names.
    const isName = word.startsWith('@') || (word.startsWith('.') && BEFORE_NAME.test(before));
    if (!isName && PATH.test(word)) return '/';
  }
  const end = offset + word.length;
  if (ERROR_CODE.test(word) || BEFORE_NAME.test(before) || AFTER_NAME.test(text.slice(end, end + 16))) return word;
  return (word.length < 36 ? word : word.replace(UUID, '0')).replace(PART_WITH_DIGIT, '#');
}

export const normalize = memoize((text) =>
  text.replace(SUSPECT, normalizeWord).replace(LETTER_ID, '$1#').replace(CALENDAR, ''),
);
