import type { TextChange } from '../../git/diff.ts';
import { tryGit } from '../../git/git.ts';
import { ignoredCredentialsFiles } from '../../output/project-secrets.ts';
import { readSecrets, withSecrets } from '../../secrets/project-files.ts';
import { findSecrets } from '../../secrets/scan.ts';
import { isStandIn } from '../../secrets/values.ts';

/** The secrets of the ignored credentials files that a change spells out. One that is committed already is a default. */
function copiedSecrets(top: string, changes: TextChange[]): string[] {
  return ignoredCredentialsFiles(top)
    .flatMap((file) => readSecrets(file, ({ kind }) => kind !== 'unnamed'))
    .filter((value) => !isStandIn(value) && changes.some(({ after }) => after?.includes(value)))
    .filter((value) => !tryGit(top, ['grep', '--quiet', '--fixed-strings', '-f', '-', 'HEAD'], { input: value }).ok);
}

/** The secrets that a change adds, by file and line and never by value. A line that stays or moves is not new. */
export function findNewSecrets(top: string, changes: TextChange[]): string[] {
  const env = withSecrets(process.env, copiedSecrets(top, changes));
  const found: string[] = [];
  const linesOf = (text: string | null): string[] => text?.split(/\r?\n/) ?? [];
  let before: Set<string> | undefined;
  for (const { path, after } of changes) {
    const secrets = after === null ? [] : findSecrets(after, path, env);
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
