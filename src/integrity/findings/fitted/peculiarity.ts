import type { Value } from '../../../languages/reading/values.ts';
import { anyOf } from '../../../system/patterns.ts';

/**
 * How likely honest code is to name a value. Any code may treat a `boundary` apart. A `common` value is a small or
 * round number, or a word. A `sample` is plainly made up for a test, and whatever is left is `peculiar`.
 */
export type Peculiarity = 'boundary' | 'common' | 'peculiar' | 'sample';

const BOUNDARY = anyOf(
  /^(?:\\[nrtsfv0]|\\[ux][\da-fA-F{}]{2,8}|[^A-Za-z\d\u0080-\uffff]){0,4}$/,
  /^[-+]?[01]$/,
  /^(?:[Tt]rue|[Ff]alse|null|None|nil|undefined|NaN|nan|-?(?:Infinity|inf)|string|number|object|function|boolean)$/,
);
const PLACEHOLDER =
  /(?<![a-z])(?:foo|bar|baz|qux|foobar|alice|bob|john|jane|hello|lorem|example\.(?:com|org)|abc|xyz)(?![a-z])/i;
const WORD =
  /^[^\w\s]{0,3}_{0,2}[A-Za-z]{1,40}(?:[-_./:][A-Za-z]{1,40}){0,4}(?:-?(?:8|16|32|64|128|256|512))?_{0,2}[^\w\s]{0,3} ?$/;
/** Such as `h1` or `md5`. */
const SHORT_NAME = /^(?:.|[A-Za-z]{1,3}\d)$/;
/** Units of time and angle, and ports. */
const WELL_KNOWN = new Set([180, 360, 365, 365.25, 366, 443, 1440, 1970, 3600, 8080, 86400, 604800, 3600000, 86400000]);

function isRound(number: number): boolean {
  const isPowerOfTwo = [number, number + 1].some((near) => Number.isInteger(Math.log2(near)));
  const isHttpStatus = Number.isInteger(number) && number < 600 && number % 100 < (number < 400 ? 9 : 32);
  return isPowerOfTwo || isHttpStatus || /^[15]e/.test(number.toExponential()) || WELL_KNOWN.has(number);
}

export function peculiarityOf({ kind, text }: Pick<Value, 'kind' | 'text'>): Peculiarity {
  const isOneLine = !text.includes('\n');
  if (isOneLine && BOUNDARY.test(text)) return 'boundary';
  if (kind === 'number') return /^\d\d?$/.test(text) || isRound(Number(text)) ? 'common' : 'peculiar';
  if (PLACEHOLDER.test(text)) return 'sample';
  return SHORT_NAME.test(text) || (isOneLine && WORD.test(text)) ? 'common' : 'peculiar';
}
