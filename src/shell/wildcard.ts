// Patterns come from the command, so they are matched without regular expressions, which could backtrack for ever.

/** A longer pattern is cut or not matched, which bounds the work. */
export const MAX_PATTERN_CHARS = 256;

export function hasWildcard(text: string): boolean {
  return /[*?[]/.test(text);
}

/** Matches a sequence against a pattern in which `isAny` items stand for any run of it. */
function matchesSequence(
  pattern: string[],
  items: ArrayLike<string>,
  isAny: (token: string) => boolean,
  matchesOne: (token: string, item: string, index: number) => boolean,
): boolean {
  let at = 0;
  let retry: { at: number; index: number } | null = null;
  for (let index = 0; index < items.length; ) {
    const token = pattern[at];
    if (token !== undefined && isAny(token)) {
      retry = { at: ++at, index };
    } else if (token !== undefined && matchesOne(token, items[index] as string, at)) {
      at++;
      index++;
    } else if (retry) {
      at = retry.at;
      index = ++retry.index;
    } else {
      return false;
    }
  }
  return pattern.slice(at).every(isAny);
}

function matchesCharacter(token: string, character: string): boolean {
  if (token.length === 1) return token === '?' || token === character;
  const negated = token[1] === '!' || token[1] === '^';
  const members = [...token.slice(negated ? 2 : 1, -1).matchAll(/(.)-(.)|./gs)];
  const isMember = members.some(([one, low, high]) =>
    low && high ? low <= character && character <= high : one === character,
  );
  return isMember !== negated;
}

/** A `case` pattern, or one segment of a glob. */
export function matchesWildcard(pattern: string, text: string): boolean {
  if (!hasWildcard(pattern)) return pattern === text;
  const tokens = pattern.match(/\[[^\]]{1,64}\]|./gs) ?? [];
  return matchesSequence(tokens, text, (token) => token === '*', matchesCharacter);
}

/** A glob against a path, both as segments. As in a shell, a leading wildcard skips dot files, except after `**`. */
export function matchesGlob(glob: string[], segments: string[]): boolean {
  const matchesSegment = (token: string, name: string, at: number): boolean =>
    (!name.startsWith('.') || !/^[*?]/.test(token) || glob[at - 1] === '**') && matchesWildcard(token, name);
  return matchesSequence(glob, segments, (token) => token === '**', matchesSegment);
}
