/** One pattern for several. Keeping them apart in the source keeps each readable. */
export function anyOf(...patterns: RegExp[]): RegExp {
  return new RegExp(patterns.map(({ source }) => source).join('|'), 'm');
}

/** Whether `word` is in a list that is written with spaces. */
export function isListed(list: string, word: string): boolean {
  return word !== '' && !word.includes(' ') && ` ${list} `.includes(` ${word} `);
}

/** Looks `word` up in a table whose keys are such lists. */
export function entryFor<T>(table: Record<string, T>, word: string): T | undefined {
  return Object.entries(table).find(([names]) => isListed(names, word))?.[1];
}
