import { findPrivateKeys } from './private-keys.ts';
import { findTokens } from './tokens.ts';

export interface SecretFinding {
  line: number;
  kind: string;
}

export async function findSecrets(text: string, _file: string): Promise<SecretFinding[]> {
  return [...findTokens(text), ...findPrivateKeys(text)].map(({ start, kind }) => ({
    line: text.slice(0, start).split('\n').length,
    kind,
  }));
}
