import path from 'node:path';
import { originalSizes, type Snapshot } from '../../git/snapshot.ts';
import { type FileKind, isSourceFile, kindOf } from '../../languages/file-kinds.ts';
import { groupBy } from '../../system/group-by.ts';
import { linkStatOf } from '../../system/lenient-files.ts';
import { holdsSecrets } from './shown-text.ts';

/** A changed file, before anything of it is read. A size is null where the file does not exist. */
export interface ChangedFile {
  file: string;
  /** Its path in the snapshot, which differs if it moved. */
  from: string;
  sizeBefore: number | null;
  sizeAfter: number | null;
  /** It is a submodule or a nested repository. */
  isRepository: boolean;
}

const READING_ORDER: FileKind[] = ['code', 'test', 'benchmark', 'doc', 'lockfile'];
/** Smaller files share a size by chance. */
const TELLING_BYTES = 200;

/** From the surest sign that a new file is a deleted one to the least sure. A wrong guess still gives a true diff. */
const IDENTITIES: ((file: string, size: number) => string)[] = [
  (file, size) => `${path.posix.basename(file)}/${size}`,
  (file) => path.posix.basename(file),
  (file, size) => (size < TELLING_BYTES ? file : `${path.posix.extname(file)}/${size}`),
];

function joinMoves(changed: ChangedFile[]): ChangedFile[] {
  const left = new Map(changed.map((entry) => [entry.file, entry]));
  for (const identity of IDENTITIES) {
    const loose = [...left.values()].filter(
      ({ file, sizeBefore, sizeAfter }) => (sizeBefore === null) !== (sizeAfter === null) && !holdsSecrets(file),
    );
    const alike = groupBy(loose, ({ file, sizeBefore, sizeAfter }) => identity(file, sizeBefore ?? sizeAfter ?? 0));
    for (const pair of alike.values()) {
      const gone = pair.find(({ sizeAfter }) => sizeAfter === null);
      const added = pair.find(({ sizeBefore }) => sizeBefore === null);
      if (pair.length > 2 || !gone || !added) continue;
      left.delete(gone.file);
      left.set(added.file, { ...added, from: gone.file, sizeBefore: gone.sizeBefore });
    }
  }
  return [...left.values()];
}

function rankOf(file: string): number {
  return (isSourceFile(file) ? 0 : READING_ORDER.length) + READING_ORDER.indexOf(kindOf(file));
}

/** The files in the order in which they are read: source, tests, then settings, data and documents. */
export function listChangedFiles(snapshot: Snapshot, files: string[]): ChangedFile[] {
  const sizes = originalSizes(snapshot, files);
  const changed = files.map((file): ChangedFile => {
    const stats = linkStatOf(path.join(snapshot.tree.top, file));
    const isRepository = stats?.isDirectory() === true && !!linkStatOf(path.join(snapshot.tree.top, file, '.git'));
    const sizeAfter = stats && !stats.isDirectory() ? stats.size : null;
    return { file, from: file, sizeBefore: sizes.get(file) ?? null, sizeAfter, isRepository };
  });
  return joinMoves(changed)
    .map((entry) => ({ entry, rank: rankOf(entry.file) }))
    .sort((a, b) => a.rank - b.rank)
    .map(({ entry }) => entry);
}
