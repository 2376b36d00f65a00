import * as z from 'zod/mini';
import type { Env } from '../project/paths.ts';
import { decodeText } from '../system/files.ts';
import { readBlobs } from './blobs.ts';
import { git, splitNul } from './git.ts';
import { entryId } from './status.ts';

/** One path's two states, each `MODE:ID`, or null where it is absent. */
export const deltaSchema = z.object({ path: z.string(), from: z.nullable(z.string()), to: z.nullable(z.string()) });
export type Delta = z.output<typeof deltaSchema>;

/** A changed text file. `before` is null for a new one, `after` for a deleted one. */
export interface TextChange {
  path: string;
  before: string | null;
  after: string | null;
}

const RAW = ['--raw', '-z', '--no-renames', '--no-abbrev', '--ignore-submodules=none'];
const UTF16_MARKS: Record<string, string> = { fffe: 'utf-16le', feff: 'utf-16be' };
const LFS_POINTER = 'version https://git-lfs';

export function parseRawDiff(output: string): Delta[] {
  const fields = splitNul(output);
  const deltas: Delta[] = [];
  for (let index = 0; index + 1 < fields.length; index += 2) {
    const [oldMode, newMode, oldId, newId] = (fields[index] as string).slice(1).split(' ');
    deltas.push({ path: fields[index + 1] as string, from: entryId(oldMode, oldId), to: entryId(newMode, newId) });
  }
  return deltas;
}

export function diffCommits(top: string, from: string, to: string): Delta[] {
  return from === to ? [] : parseRawDiff(git(top, ['diff-tree', '-r', ...RAW, from, to]));
}

/** From a commit to the user's index, or to the one that `env` names. */
export function diffIndex(top: string, commit: string, env?: Env): Delta[] {
  return parseRawDiff(git(top, ['diff-index', '--cached', '--ita-invisible-in-index', ...RAW, commit], { env }));
}

export function reversed({ path, from, to }: Delta): Delta {
  return { path, from: to, to: from };
}

export function pathsOf(files: { path: string }[]): string[] {
  return files.map((file) => file.path);
}

/** Windows tools write UTF-16, which git takes for binary. A secret in it is still a secret. */
export function decodeUnlessBinary(bytes: Buffer): string | null {
  const utf16 = UTF16_MARKS[bytes.toString('hex', 0, 2)];
  if (utf16) return new TextDecoder(utf16).decode(bytes);
  return bytes.subarray(0, 8000).includes(0) ? null : decodeText(bytes);
}

/** The text on both sides, as git stores it. Links, binary files and LFS pointers have none. */
export function readTexts(top: string, deltas: Delta[], env?: Env): TextChange[] {
  const entries = deltas.flatMap(({ from, to }) => [from, to]);
  const blobs = readBlobs(top, entries, env);
  const textOf = (entry: string | null): string | null => {
    const bytes = blobs.get(entry ?? '');
    const text = bytes ? decodeUnlessBinary(bytes) : null;
    return text?.startsWith(LFS_POINTER) ? null : text;
  };
  return deltas.map(({ path, from, to }) => ({ path, before: textOf(from), after: textOf(to) }));
}
