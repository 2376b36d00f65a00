const KEPT = 2048;
/** Storing texts that never repeat costs more than reading them, so a full store stays for this many misses. */
const MISSES_PER_STORE = 16 * KEPT;

/** A bus repeats itself, so most commands and errors need reading only once. Callers must not alter a result. */
export function memoize<Result>(read: (text: string) => Result): (text: string) => Result {
  const results = new Map<string, Result>();
  let misses = 0;
  return (text) => {
    const known = results.get(text);
    if (known !== undefined) return known;
    if (++misses % MISSES_PER_STORE === 0) results.clear();
    const result = read(text);
    if (results.size < KEPT) results.set(text, result);
    return result;
  };
}
