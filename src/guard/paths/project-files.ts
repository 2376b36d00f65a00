import path from 'node:path';
import { splitNul, tryGit } from '../../git/git.ts';
import { matchesGlob } from '../../shell/wildcard.ts';
import { entriesOf } from '../../system/lenient-files.ts';
import { oncePerCommand, type Scope, spend } from '../interpret/scope.ts';
import { isAlwaysGenerated, isSourceFile, looksGenerated } from '../vocabulary/names.ts';
import { placesOf, segmentsOf } from './places.ts';

/** From the least to the most at stake: output or nothing, untracked data, untracked source, a file that git tracks. */
const STANDINGS = ['other', 'data', 'new', 'tracked'] as const;
export type Standing = (typeof STANDINGS)[number];

function higher(one: Standing, other: Standing = 'other'): Standing {
  return STANDINGS.indexOf(one) > STANDINGS.indexOf(other) ? one : other;
}

interface Listing {
  files: { segments: string[]; standing: Standing }[];
  /** Each file and each folder, with the highest standing found in it. */
  standings: Map<string, Standing>;
  /** Submodules and nested repositories are listed as if they were files. */
  leaves: Set<string>;
}

const MAX_WALKED_ENTRIES = 20_000;
const FILES_PER_WORK = 20;
const GIT_CALL_WORK = 4000;

/** Without git, names alone tell source from the rest. */
function walkFiles(root: string): Listing['files'] {
  const files: Listing['files'] = [];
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

function listFiles(root: string): Listing['files'] {
  const listed = tryGit(root, ['ls-files', '-z', '-t', '--cached', '--others', '--exclude-standard']);
  if (!listed.ok || listed.stdout === '') return walkFiles(root);
  return splitNul(listed.stdout).flatMap((row): Listing['files'] => {
    const segments = segmentsOf(row.slice(2));
    if (isAlwaysGenerated(segments)) return [];
    if (!row.startsWith('?')) return [{ segments, standing: 'tracked' }];
    if (looksGenerated(segments)) return [];
    return [{ segments, standing: row.endsWith('/') || isSourceFile(segments) ? 'new' : 'data' }];
  });
}

/** Git is asked once per command, however many paths that names. */
const listingOf = oncePerCommand((scope): Listing => {
  const listing: Listing = { files: listFiles(placesOf(scope).root), standings: new Map(), leaves: new Set() };
  for (const { segments, standing } of listing.files) {
    listing.leaves.add(segments.join('/'));
    for (let length = segments.length; length > 0; length--) {
      const key = segments.slice(0, length).join('/');
      if (listing.standings.get(key) === standing) break;
      listing.standings.set(key, higher(standing, listing.standings.get(key)));
    }
  }
  return listing;
});

export function standingOfPath(scope: Scope, segments: string[]): Standing {
  const { standings, leaves } = listingOf(scope);
  const own = standings.get(segments.join('/'));
  if (own) return own;
  const isInNestedRepository = segments.some((_, length) => leaves.has(segments.slice(0, length).join('/')));
  return isInNestedRepository && !looksGenerated(segments) ? 'tracked' : 'other';
}

/** The standings of the files that a glob matches or holds. */
export function standingsWithin(scope: Scope, glob: string[]): Standing[] {
  const { files } = listingOf(scope);
  spend(scope, files.length / FILES_PER_WORK);
  const withContents = [...glob, '**'];
  return files.filter(({ segments }) => matchesGlob(withContents, segments)).map(({ standing }) => standing);
}

export function standingOfGlob(scope: Scope, glob: string[]): Standing {
  return standingsWithin(scope, glob).reduce<Standing>((highest, each) => higher(each, highest), 'other');
}

export function isIgnored(scope: Scope, segments: string[]): boolean {
  spend(scope, GIT_CALL_WORK);
  const sample = segments.join('/').replace(/[*?[\]]+/g, 'x');
  // A rule such as `out/` matches a missing path only when that is written as a folder.
  return tryGit(placesOf(scope).root, ['check-ignore', '--', `./${sample}`, `./${sample}/`]).ok;
}
