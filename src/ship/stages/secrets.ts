import { findSecrets } from '../../secrets/scan.ts';
import type { TextChange } from '../repo/diff.ts';

/** The secrets that a change adds, by file and line and never by value. A line that stays or moves is not new. */
export function findNewSecrets(changes: TextChange[]): string[] {
  const found: string[] = [];
  const linesOf = (text: string | null): string[] => text?.split(/\r?\n/) ?? [];
  let before: Set<string> | undefined;
  for (const { path, after } of changes) {
    const secrets = after === null ? [] : findSecrets(after, path);
    if (secrets.length === 0) continue;
    const lines = linesOf(after);
    before ??= new Set(changes.flatMap((change) => linesOf(change.before)));
    const old = before;
    for (const { line, kind } of secrets) {
      // Every private key starts with the same line, so the next one must be old too.
      const own = lines.slice(line - 1, lines[line - 1]?.includes('-----BEGIN') ? line + 2 : line);
      if (own.every((text) => old.has(text))) continue;
      found.push(`${path}:${line}: holds a secret (${kind}). Remove it, or leave the file out.`);
    }
  }
  return found;
}
