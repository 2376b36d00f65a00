import { findCredentials } from './credentials.ts';
import { knownSecrets } from './project-files.ts';
import { mask, type Span } from './span.ts';
import { findShapedSecrets, findVariableValues, type Variables } from './variables.ts';

export function findEverySecret(text: string, env: Variables): Span[] {
  return [...findVariableValues(text, env), ...findShapedSecrets(text), ...findCredentials(text)];
}

/** Masks known token shapes, credentials and the values of the secrets in `env`, and leaves the rest as it is. */
export function redact(text: string, env: Variables = knownSecrets()): string {
  return mask(text, findEverySecret(text, env));
}
