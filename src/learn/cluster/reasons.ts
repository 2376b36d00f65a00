import { memoize } from './memoize.ts';

/** Words that any reason may hold, by their first letters, as `stemsOf` gives them. */
const COMMON = new Set(
  (
    'the and but for that this with from not does doesn are was has have its still only any all also which when what ' +
    'goal goals asks asked requi chang diff task tasks shoul would will never there into than been were new now'
  ).split(' '),
);
const STEM_CHARS = 5;
const LEAST_SHARED = 3;

const stemsOf = memoize((reason) => {
  const stems = (reason.toLowerCase().match(/\p{L}{3,}/gu) ?? []).map((word) => word.slice(0, STEM_CHARS));
  return new Set(stems.filter((stem) => !COMMON.has(stem)).map((stem) => stem.replace(/s$/, '')));
});

/** A model words the same objection anew each time, so two reasons are one when they share half their telling words. */
export function isSameReason(one: string, other: string): boolean {
  const [ones, others] = [stemsOf(one), stemsOf(other)];
  const shared = [...ones].filter((stem) => others.has(stem)).length;
  return one === other || (shared >= LEAST_SHARED && 4 * shared >= ones.size + others.size);
}
