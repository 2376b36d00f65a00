import { splitNul, tryGit } from './git.ts';

export interface StatusEntry {
  path: string;
  /** `MODE:BLOB` at HEAD; null when HEAD lacks the file, undefined when status does not say. */
  headId: string | null | undefined;
}

const STATUS = [
  'status',
  '--porcelain=v2',
  '-z',
  '--branch',
  '--no-ahead-behind',
  '--no-renames',
  '--untracked-files=all',
  '--ignore-submodules=none',
];

export function entryId(mode: string | undefined, blob: string | undefined): string | null {
  return mode === '000000' ? null : `${mode}:${blob}`;
}

export function parseStatus(output: string): { head: string | null; entries: StatusEntry[] } {
  let head: string | null = null;
  const entries = new Map<string, StatusEntry['headId']>();
  for (const row of splitNul(output)) {
    const fields = row.split(' ');
    const pathFrom = (index: number): string => fields.slice(index).join(' ');
    if (fields[0] === '#' && fields[1] === 'branch.oid' && fields[2] !== '(initial)') head = pathFrom(2);
    else if (fields[0] === '1') entries.set(pathFrom(8), entryId(fields[3], fields[6]));
    else if (fields[0] === 'u') entries.set(pathFrom(10), undefined);
    // A file removed from the index alone is listed twice; its first row knows HEAD.
    else if (fields[0] === '?' && !entries.has(pathFrom(1))) entries.set(pathFrom(1).replace(/\/$/, ''), null);
  }
  return { head, entries: [...entries].map(([path, headId]) => ({ path, headId })) };
}

/** What differs from HEAD, or null when git cannot say. */
export function readStatus(top: string): ReturnType<typeof parseStatus> | null {
  const { ok, stdout } = tryGit(top, STATUS);
  return ok ? parseStatus(stdout) : null;
}
