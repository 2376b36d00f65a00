const KEPT = 4096;

/** A bus repeats itself, so most commands and errors need reading only once. Callers must not alter a result. */
export function memoize<Result>(read: (text: string) => Result): (text: string) => Result {
  let results = new Map<string, Result>();
  return (text) => {
    const known = results.get(text);
    if (known !== undefined) return known;
    if (results.size === KEPT) results = new Map();
    const result = read(text);
    results.set(text, result);
    return result;
  };
}
