import path from 'node:path';
import { ignoredEntries } from '../git/list-files.ts';
import { isOwnState } from '../git/tree.ts';
import type { Env } from '../project/paths.ts';
import { credentialsFileKind } from '../secrets/file-kinds.ts';
import { knownSecrets, nearbyEnvFiles, readSecrets, withSecrets } from '../secrets/project-files.ts';
import { entriesOf, orAbsent } from '../system/lenient-files.ts';

/** The credentials files that git ignores, in the repository around `cwd`. Of an ignored folder, only the top is read. */
export function ignoredCredentialsFiles(cwd: string): string[] {
  return (orAbsent(() => ignoredEntries(cwd, ':/')) ?? [])
    .flatMap((entry) =>
      entry.endsWith('/') ? entriesOf(path.resolve(cwd, entry)).map((name) => entry + name) : [entry],
    )
    .filter((file) => !isOwnState(file) && credentialsFileKind(file) !== null)
    .map((file) => path.resolve(cwd, file));
}

/** `env` with the secrets that the project around `cwd` keeps in files. They are for masking, never for a command. */
export function withProjectSecrets(env: Env, cwd: string): Env {
  const files = new Set([...nearbyEnvFiles(cwd), ...ignoredCredentialsFiles(cwd)]);
  return withSecrets(
    knownSecrets(env),
    [...files].flatMap((file) => readSecrets(file)),
  );
}
