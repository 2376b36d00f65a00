/** `position`, or the one before it where it would split a surrogate pair. */
export function betweenCharacters(text: string, position: number): number {
  return (text.charCodeAt(position) & 0xfc00) === 0xdc00 ? position - 1 : position;
}

export function startOfLine(text: string, position: number): number {
  return position <= 0 ? 0 : text.lastIndexOf('\n', position - 1) + 1;
}

/** Cuts between words, because the text may be redacted later and half a token would not be recognised. */
export function cutAtWord(text: string, maxChars: number): string {
  if (text.length <= maxChars) return text;
  let end = maxChars;
  while (end > 0 && !/[\s,;"']/.test(text[end] as string)) end--;
  return `${text.slice(0, end)} …`;
}
