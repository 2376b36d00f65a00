import path from 'node:path';
import { splitNul, tryGit } from '../../git/git.ts';
import { matchesGlob } from '../../shell/wildcard.ts';
import { entriesOf } from '../../system/lenient-files.ts';
import { oncePerCommand, type Scope, spend } from '../interpret/scope.ts';
import { isAlwaysGenerated, isSourceFile, looksGenerated } from '../vocabulary/names.ts';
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
const PATH_MATCHES_PER_WORK = 1000;
const GIT_CALL_WORK = 4000;

/** Without git, names alone tell source from the rest. */
function walkFiles(root: string): Listed[] {
  const files: Listed[] = [];
  const pending: string[][] = [[]];
  for (const [index, segments] of pending.entries()) {
    if (index >= MAX_WALKED_ENTRIES) break;
    if (isSourceFile(segments)) files.push({ segments, standing: 'tracked' });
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
    return [{ segments, standing: row.endsWith('/') || isSourceFile(segments) ? 'new' : 'data' }];
  });
});

export function highestStanding(files: Listed[]): Standing {
  return STANDINGS.find((each) => files.some(({ standing }) => standing === each)) ?? 'other';
}

export function standingOfPath(scope: Scope, target: string[]): Standing {
  const files = projectFiles(scope);
  spend(scope, files.length / PATH_MATCHES_PER_WORK);
  const leadsTo = (outer: string[], inner: string[]): boolean => outer.every((name, at) => name === inner[at]);
  const held = files.filter(({ segments }) => leadsTo(target, segments));
  if (held.length > 0 || looksGenerated(target)) return highestStanding(held);
  const isInNestedRepository = files.some(({ segments }) => leadsTo(segments, target));
  return isInNestedRepository ? 'tracked' : 'other';
}

/** The files that a glob matches or holds. */
export function filesWithin(scope: Scope, glob: string[]): Listed[] {
  const files = projectFiles(scope);
  spend(scope, files.length / GLOB_MATCHES_PER_WORK);
  return files.filter(({ segments }) => matchesGlob([...glob, '**'], segments));
}

export function isIgnored(scope: Scope, segments: string[]): boolean {
  spend(scope, GIT_CALL_WORK);
  const sample = segments.join('/').replace(/[*?[\]]+/g, 'x');
  // A rule such as `out/` matches a missing path only when that is written as a folder.
  return tryGit(placesOf(scope).root, ['check-ignore', '--', `./${sample}`, `./${sample}/`]).ok;
}
