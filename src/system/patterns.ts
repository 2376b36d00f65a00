/** One pattern for several. Keeping them apart in the source keeps each readable. */
export function anyOf(...patterns: RegExp[]): RegExp {
  return new RegExp(patterns.map(({ source }) => source).join('|'), 'm');
}

/** Whether `word` is in a list that is written with spaces. */
export function isListed(list: string, word: string): boolean {
  return word !== '' && !word.includes(' ') && ` ${list} `.includes(` ${word} `);
}
