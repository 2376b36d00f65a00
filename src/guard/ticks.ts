const withoutTicks = (text: string): string =>
  text
    .replace(/\[[xX]\]/g, '[ ]')
    .replaceAll('\r\n', '\n')
    .trimEnd();

/** Whether two texts differ at most in which boxes are ticked. */
export function sameButForTicks(before: string, after: string): boolean {
  return withoutTicks(before) === withoutTicks(after);
}
