import parse from 'parse-duration';

export const SECOND = 1000;
export const MINUTE = 60 * SECOND;
export const HOUR = 60 * MINUTE;
export const DAY = 24 * HOUR;

export const DURATION_HINT = 'a duration with a unit, such as 90s, 10m or 1h30m';

// The library alone would read "5" as 5 ms and "1,5s" as 15 s.
export const WITH_UNITS: RegExp =
  /^(?:\d{1,9}(?:\.\d{1,9})? ?(?:ms|s|secs?|seconds?|m|mins?|minutes?|h|hours?|d|days?) ?){1,5}$/;

/** Milliseconds, or null unless the text is a positive duration with units. */
export function parseDuration(text: string): number | null {
  const ms = WITH_UNITS.test(text) ? Math.round(parse(text) ?? 0) : 0;
  return ms > 0 ? ms : null;
}

export function formatDuration(ms: number): string {
  if (ms < SECOND) return `${Math.max(0, Math.round(ms))}ms`;
  if (ms < MINUTE - 50) return `${Number((ms / SECOND).toFixed(1))}s`;
  const [large, small, largeUnit, smallUnit] = ms < HOUR ? [MINUTE, SECOND, 'm', 's'] : [HOUR, MINUTE, 'h', 'm'];
  const rounded = Math.round(ms / small) * small;
  const rest = (rounded % large) / small;
  return `${Math.floor(rounded / large)}${largeUnit}${rest ? `${rest}${smallUnit}` : ''}`;
}
