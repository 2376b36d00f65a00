/** A reference to a secret, or a mask in its place. */
export function isPlaceholder(value: string): boolean {
  return /^(?:[$#][{(]|\$(?:[A-Z_]+\d?|[a-z_]+)\b(?![!@#%^*])|%(?:[A-Z_]+%|[s(])|<[^>]*>|<%|\{[{%]|\{[\w.]*\}|\[[A-Za-z ]+\]|\*\*\*|\.\.\.|x{4,}$)/.test(
    value,
  );
}

/** A value that stands in for a secret until someone fills in their own, or that only opens a development service. */
export function isStandIn(value: string): boolean {
  if (/example|placeholder|your[_ -]|x{8}|(.)\1{11}|abcdefgh|12345678/i.test(value)) return true;
  return (
    !looksGenerated(value) &&
    /passw|secret|token|key|change|replace|insert|dummy|fake|sample|todo|test|local|development|insecure|postgres|admin|(?:^|[\W_])dev(?:$|[\W_])/i.test(
      value,
    )
  );
}

/** A stricter test than `looksRandom`: words change between letters, capitals and digits far less often. */
export function looksGenerated(value: string): boolean {
  const changes = value.match(/[a-z](?=[A-Z\d])|[A-Z](?=\d|[A-Z][a-z])|\d(?=[A-Za-z])/g)?.length ?? 0;
  return value.length >= 16 && (changes * 4 >= value.length || /^[a-f\d]{32,}$/.test(value));
}

/** Whether a generator probably made the value, not a person naming something. */
export function looksRandom(value: string): boolean {
  if (value.length < 8 || /\s/.test(value)) return false;
  if (/\d/.test(value)) return /[A-Za-z]/.test(value) || value.length >= 16;
  const capitals = value.replace(/[^A-Z]/g, '').length;
  return value.length >= 16 && capitals * 4 >= value.length && /[a-z]/.test(value);
}
