/** A reference to a secret, or a mask in its place. */
export function isPlaceholder(value: string): boolean {
  return /^(?:[$#][{(]|\$(?:[A-Z_]+|[a-z_]+)\b|%(?:[A-Z_]+%|[s(])|[<{[]|\*\*\*|\.\.\.|x{4,}$)/.test(value);
}

/** A stricter test than `looksRandom`: words change between letters, capitals and digits far less often. */
export function looksGenerated(value: string): boolean {
  const changes = value.match(/[a-z](?=[A-Z\d])|[A-Z](?=\d|[A-Z][a-z])|\d(?=[A-Za-z])/g)?.length ?? 0;
  return value.length >= 16 && changes * 4 >= value.length;
}

/** Whether a generator probably made the value, not a person naming something. */
export function looksRandom(value: string): boolean {
  if (value.length < 8 || /\s/.test(value)) return false;
  if (/\d/.test(value)) return /[A-Za-z]/.test(value) || value.length >= 16;
  const capitals = value.replace(/[^A-Z]/g, '').length;
  return value.length >= 16 && capitals * 4 >= value.length && /[a-z]/.test(value);
}
