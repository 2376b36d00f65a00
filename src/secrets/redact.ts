import { findCredentials } from './credentials.ts';
import { mask, type Span } from './span.ts';
import { findShapedSecrets, secretLiterals, type Variables } from './variables.ts';

// Reading an environment costs more than redacting a short text, so each is read once.
const literalsByEnv = new WeakMap<Variables, string[]>();

function findLiterals(text: string, env: Variables): Span[] {
  const literals = literalsByEnv.get(env) ?? secretLiterals(env);
  literalsByEnv.set(env, literals);
  const spans: Span[] = [];
  for (const literal of literals) {
    for (let start = text.indexOf(literal); start >= 0; start = text.indexOf(literal, start + literal.length)) {
      spans.push({ start, end: start + literal.length, kind: 'variable' });
    }
  }
  return spans;
}

export function findEverySecret(text: string, env: Variables): Span[] {
  return [...findLiterals(text, env), ...findShapedSecrets(text), ...findCredentials(text)];
}

/** Masks known token shapes, credentials and the values of the secrets in `env`, and leaves the rest as it is. */
export async function redact(text: string, env: Variables = process.env): Promise<string> {
  return mask(text, findEverySecret(text, env));
}
