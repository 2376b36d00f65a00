// Stored ids are made with these, so their results must not change.

/** FNV-1a with a final mix, as a whole number of 30 bits. `seed` may be the hash of an earlier part. */
export function hashOf(text: string, seed = 0x811c9dc5): number {
  let hash = seed;
  for (let at = 0; at < text.length; at++) hash = Math.imul(hash ^ text.charCodeAt(at), 0x01000193);
  return Math.imul(hash ^ (hash >>> 15), 0x2c1b3c6d) >>> 2;
}

/** A short, stable name for a text. */
export function shortHash(text: string): string {
  return [hashOf(text), hashOf(text, text.length)].map((half) => half.toString(32).padStart(6, '0')).join('');
}
