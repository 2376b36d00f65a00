const KEPT = 2048;

/** A bus repeats itself, so most commands and errors need reading only once. Callers must not alter a result. */
export function memoize<Result>(read: (text: string) => Result): (text: string) => Result {
  const results = new Map<string, Result>();
  return (text) => {
    const known = results.get(text);
    if (known !== undefined) return known;
    if (results.size === KEPT) results.clear();
    const result = read(text);
    results.set(text, result);
    return result;
  };
}
