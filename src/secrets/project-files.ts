import path from 'node:path';
import { entriesOf, orAbsent, smallText } from '../system/lenient-files.ts';
import { isEnvFile } from './file-kinds.ts';
import { type FileValue, findFileValues } from './file-values.ts';
import { textsOf } from './span.ts';
import { looksRandom } from './values.ts';
import { findShapedSecrets, publicNames, type Variables } from './variables.ts';

/** The secrets in one credentials file, of those that `isWanted` picks. */
export function readSecrets(file: string, isWanted: (found: FileValue) => boolean = () => true): string[] {
  const text = smallText(file);
  if (!text) return [];
  // Under a name such as AUTH_STRATEGY, a word is a setting.
  const isTelling = ({ kind, start, end }: FileValue): boolean =>
    kind !== 'unsure' || looksRandom(text.slice(start, end));
  const spans = [...findFileValues(text, file).filter(isTelling).filter(isWanted), ...findShapedSecrets(text)];
  // Masking a password that is also the project's name would hide every path in the output.
  const names = new Set([...publicNames(text), ...file.split(path.sep)]);
  return textsOf(text, spans).filter((value) => !names.has(value));
}

/** `env`, and a secret variable for each of the values. */
export function withSecrets(env: Variables, values: string[]): Variables {
  const first = Object.keys(env).length;
  return { ...env, ...Object.fromEntries(values.map((value, at) => [`secret ${first + at}`, value])) };
}

/** The `.env` files in `start` and the folders above it, up to the project's root. This needs no git. */
export function nearbyEnvFiles(start: string): string[] {
  const levels: string[][] = [];
  for (let folder = start; ; folder = path.dirname(folder)) {
    const names = entriesOf(folder);
    levels.push(names.filter(isEnvFile).map((name) => path.join(folder, name)));
    if (names.includes('.git') || names.includes('.realcheck')) return levels.flat();
    if (folder === path.dirname(folder)) return levels[0] ?? [];
  }
}

const knownByEnv = new WeakMap<Variables, Variables>();

/** What every text is masked by: the variables, and the `.env` files around the working directory. */
export function knownSecrets(env: Variables = process.env): Variables {
  // The working directory may have been deleted.
  const read = (): string[] => nearbyEnvFiles(orAbsent(process.cwd) ?? path.sep).flatMap((file) => readSecrets(file));
  const known = knownByEnv.get(env) ?? withSecrets(env, read());
  knownByEnv.set(env, known);
  return known;
}
