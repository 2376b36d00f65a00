import type { Env } from '../project/paths.ts';
import { gitBytes, tryGit } from './git.ts';

/** The blobs that `objectOf` names, from one git process. An item that names no blob is left out. */
function readBatch(top: string, items: string[], objectOf: (item: string) => string, env?: Env): Map<string, Buffer> {
  const blobs = new Map<string, Buffer>();
  if (items.length === 0) return blobs;
  const input = items.map((item) => `${objectOf(item)}\n`).join('');
  const output = gitBytes(top, ['cat-file', '--batch'], { input, env });
  let offset = 0;
  for (const item of items) {
    const start = output.indexOf('\n', offset) + 1;
    const [, type, size] = /^\w+ (\w+) (\d+)\n$/.exec(output.toString('utf8', offset, start)) ?? [];
    offset = size ? start + Number(size) + 1 : start;
    if (type === 'blob') blobs.set(item, output.subarray(start, offset - 1));
  }
  return blobs;
}

/** Before git 2.38 a batch takes one name a line, so a name with a line break goes by its id. */
function batchName(top: string, commit: string | null, file: string): string {
  const name = `${commit}:${file}`;
  return /[\r\n]/.test(file) ? tryGit(top, ['rev-parse', '--verify', '--quiet', name]).stdout.trim() : name;
}

/** The bytes of those of these files that a commit has. */
export function readCommitted(top: string, commit: string | null, files: string[]): Map<string, Buffer> {
  return readBatch(top, commit ? files : [], (file) => batchName(top, commit, file));
}

/** The sizes of those of these files that a commit has. */
export function committedSizes(top: string, commit: string | null, files: string[]): Map<string, number> {
  if (!commit || files.length === 0) return new Map();
  const input = files.map((file) => `${batchName(top, commit, file)}\n`).join('');
  const rows = gitBytes(top, ['cat-file', '--batch-check'], { input }).toString().split('\n');
  return new Map(
    files.flatMap((file, at) => {
      const size = /^\w+ blob (\d+)$/.exec(rows[at] ?? '')?.[1];
      return size ? [[file, Number(size)] as const] : [];
    }),
  );
}

/** The bytes of regular files, by `MODE:ID`. */
export function readBlobs(top: string, entries: (string | null)[], env?: Env): Map<string, Buffer> {
  const regular = [...new Set(entries)].flatMap((entry) => (entry?.startsWith('100') ? entry : []));
  return readBatch(top, regular, (entry) => entry.slice(entry.indexOf(':') + 1), env);
}

export function hasObject(top: string, id: string): boolean {
  return tryGit(top, ['cat-file', '-e', id]).ok;
}
