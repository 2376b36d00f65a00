import path from 'node:path';
import { splitNul, tryGit } from '../../git/git.ts';
import { matchesGlob } from '../../shell/wildcard.ts';
import { entriesOf } from '../../system/lenient-files.ts';
import { oncePerCommand, type Scope, spend } from '../interpret/scope.ts';
import { isAlwaysGenerated, looksGenerated, looksWritten } from '../vocabulary/names.ts';
import { placesOf, segmentsOf } from './places.ts';

/** From the most to the least at stake: a file that git tracks, untracked source, untracked data, output or nothing. */
const STANDINGS = ['tracked', 'new', 'data', 'other'] as const;
type Standing = (typeof STANDINGS)[number];

/** Submodules and nested repositories are listed as if they were files. */
interface Listed {
  segments: string[];
  standing: Standing;
}

const MAX_WALKED_ENTRIES = 20_000;
const GLOB_MATCHES_PER_WORK = 20;
const GIT_CALL_WORK = 4000;

/** Without git, names alone tell source from the rest. */
function walkFiles(root: string): Listed[] {
  const files: Listed[] = [];
  const pending: string[][] = [[]];
  for (const [index, segments] of pending.entries()) {
    if (index >= MAX_WALKED_ENTRIES) break;
    if (looksWritten(segments)) files.push({ segments, standing: 'tracked' });
    else if (!looksGenerated(segments)) {
      for (const name of entriesOf(path.join(root, ...segments))) pending.push([...segments, name]);
    }
  }
  return files;
}

const projectFiles = oncePerCommand((scope): Listed[] => {
  const { root } = placesOf(scope);
  const listed = tryGit(root, ['ls-files', '-z', '-t', '--cached', '--others', '--exclude-standard']);
  if (!listed.ok || listed.stdout === '') return walkFiles(root);
  return splitNul(listed.stdout).flatMap((row): Listed[] => {
    const segments = segmentsOf(row.slice(2));
    if (isAlwaysGenerated(segments)) return [];
    if (!row.startsWith('?')) return [{ segments, standing: 'tracked' }];
    if (looksGenerated(segments)) return [];
    return [{ segments, standing: row.endsWith('/') || looksWritten(segments) ? 'new' : 'data' }];
  });
});

export function highestStanding(files: Listed[]): Standing {
  return STANDINGS.find((each) => files.some(({ standing }) => standing === each)) ?? 'other';
}

/** The files at or under each path, so that a command with many operands does not scan the project for each. */
const filesByPath = oncePerCommand((scope): Map<string, Listed[]> => {
  const index = new Map<string, Listed[]>();
  for (const file of projectFiles(scope)) {
    for (let length = file.segments.length; length > 0; length--) {
      const key = file.segments.slice(0, length).join('/');
      if (!index.get(key)?.push(file)) index.set(key, [file]);
    }
  }
  return index;
});

export const filesAt = (scope: Scope, segments: string[]): Listed[] => filesByPath(scope).get(segments.join('/')) ?? [];

export function standingOfPath(scope: Scope, target: string[]): Standing {
  const held = filesAt(scope, target);
  if (held.length > 0 || looksGenerated(target)) return highestStanding(held);
  const isInNestedRepository = target.some((_, at) => filesAt(scope, target.slice(0, at))[0]?.segments.length === at);
  return isInNestedRepository ? 'tracked' : 'other';
}

/** The files that a glob matches or holds. */
export function filesWithin(scope: Scope, glob: string[]): Listed[] {
  const files = projectFiles(scope);
  spend(scope, files.length / GLOB_MATCHES_PER_WORK);
  const withContents = [...glob, '**'];
  return files.filter(({ segments }) => matchesGlob(withContents, segments));
}

export function isIgnored(scope: Scope, segments: string[]): boolean {
  spend(scope, GIT_CALL_WORK);
  const sample = segments.join('/').replace(/[*?[\]]+/g, 'x');
  // A rule such as `out/` matches a missing path only when that is written as a folder.
  return tryGit(placesOf(scope).root, ['check-ignore', '--', `./${sample}`, `./${sample}/`]).ok;
}
