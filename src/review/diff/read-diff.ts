import { decodeUnlessBinary } from '../../git/diff.ts';
import { readOriginals, type Snapshot } from '../../git/snapshot.ts';
import { isSourceFile, kindOf } from '../../languages/file-kinds.ts';
import { sanitize } from '../../output/sanitize.ts';
import type { Env } from '../../project/paths.ts';
import { type ChangedFile, listChangedFiles } from './changed-files.ts';
import { type DiffStyle, diffLines } from './file-diff.ts';
import { holdsSecrets, MAX_FILE_BYTES, readLiveBytes, secretsAround, shownText } from './shown-text.ts';

export interface FileDiff {
  file: string;
  /** The `---` and `+++` lines. */
  header: string;
  body: string;
}

export interface Unread {
  file: string;
  why: string;
  /** It may hold code that a reader had to see. */
  isSource: boolean;
}

/** A change with no secret in it. Each changed file is in one of the lists. */
export interface Diff {
  shown: FileDiff[];
  unread: Unread[];
}

export interface DiffOptions extends DiffStyle {
  /** The most that is shown in all. */
  maxChars: number;
  /** After this many files that did not fit, the rest are not tried. */
  maxMisfits: number;
  /** What to mask; by default, the secrets of the environment and the project. */
  secrets?: Env;
}

export const OVER_THE_LIMIT = 'over the size limit';
/** The originals that are in memory at once. */
const BATCH_BYTES = 4 * MAX_FILE_BYTES;
const BATCH_FILES = 500;
const UNREAD_NAMED = 20;
const DOC_STYLE = { context: 3, wholeUpTo: 0 };

function whyNeverShown({ file, sizeBefore, sizeAfter, isRepository }: ChangedFile): string | null {
  if (holdsSecrets(file)) return 'may hold secrets';
  if (isRepository) return 'a submodule';
  if (kindOf(file) === 'lockfile') return 'a lockfile';
  return Math.max(sizeBefore ?? 0, sizeAfter ?? 0) > MAX_FILE_BYTES ? 'larger than 2 MiB' : null;
}

function* inBatches(changed: ChangedFile[]): Generator<ChangedFile[]> {
  let batch: ChangedFile[] = [];
  let bytes = 0;
  for (const entry of changed) {
    batch.push(entry);
    bytes += entry.sizeBefore ?? 0;
    if (bytes < BATCH_BYTES && batch.length < BATCH_FILES) continue;
    yield batch;
    [batch, bytes] = [[], 0];
  }
  yield batch;
}

/** A name stays on one line, so that it cannot pass for a part of the diff. */
function shownName(file: string, secrets: Env): string {
  return sanitize(JSON.stringify(file).slice(1, -1), secrets);
}

/** The least that a diff must hold. It is far quicker to find than the diff. */
function charsOfNewLines(old: Buffer | null, now: Buffer): number {
  const linesOf = (bytes: Buffer | null): string[] => (bytes && decodeUnlessBinary(bytes)?.split(/\r?\n/)) ?? [];
  const known = new Set(linesOf(old));
  return linesOf(now).reduce((sum, line) => (known.has(line) ? sum : sum + line.length), 0);
}

/** One file's diff, or why there is none. */
function diffFile(
  top: string,
  entry: ChangedFile,
  original: Buffer | undefined,
  options: Required<DiffOptions>,
): FileDiff | string {
  const { file, from, sizeBefore, sizeAfter } = entry;
  const { secrets, maxChars } = options;
  const [old, now] = [sizeBefore === null ? null : original, sizeAfter === null ? null : readLiveBytes(top, file)];
  if (old === undefined || now === undefined) return 'could not be read';
  const [source, target] = [old && `a/${shownName(from, secrets)}`, now && `b/${shownName(file, secrets)}`];
  const named = {
    file: shownName(file, secrets),
    header: `--- ${source ?? '/dev/null'}\n+++ ${target ?? '/dev/null'}`,
  };
  if (old && now?.equals(old)) return { ...named, body: from === file ? '(the same content)' : '(moved, unchanged)' };
  if (now && now.length > maxChars && charsOfNewLines(old, now) > maxChars) return OVER_THE_LIMIT;
  const [before, after] = [old && shownText(from, old, secrets), now && shownText(file, now, secrets)];
  if ((old && before === null) || (now && after === null)) return 'binary';
  const style = kindOf(file) === 'doc' ? { ...options, ...DOC_STYLE } : options;
  return { ...named, body: diffLines(before, after, style).join('\n') };
}

export function charsOf({ header, body }: FileDiff): number {
  return header.length + body.length + 2;
}

/** The redacted diff of `files` since the snapshot, source first. Memory is bounded, however large the change is. */
export function readDiff(snapshot: Snapshot, files: string[], options: DiffOptions): Diff {
  const { top } = snapshot.tree;
  const { maxMisfits, secrets = secretsAround(top, files, process.env) } = options;
  const diff: Diff = { shown: [], unread: [] };
  const leaveOut = ({ file, sizeAfter, isRepository }: ChangedFile, why: string): void => {
    const isCode = isSourceFile(file) || (why === OVER_THE_LIMIT && kindOf(file) === 'code');
    const isSource = isRepository || (isCode && (sizeAfter !== null || kindOf(file) === 'test'));
    diff.unread.push({ file: shownName(file, secrets), why, isSource });
  };
  const readable = listChangedFiles(snapshot, files).filter((entry) => {
    const why = whyNeverShown(entry);
    if (why) leaveOut(entry, why);
    return !why;
  });
  let room = options.maxChars;
  let misfits = 0;
  for (const batch of inBatches(readable)) {
    const wanted = batch.flatMap(({ from, sizeBefore }) => (sizeBefore === null || misfits >= maxMisfits ? [] : from));
    const originals = readOriginals(snapshot, wanted);
    for (const entry of batch) {
      const read =
        misfits < maxMisfits
          ? diffFile(top, entry, originals.get(entry.from), { ...options, secrets, maxChars: room })
          : OVER_THE_LIMIT;
      if (typeof read !== 'string' && charsOf(read) <= room) {
        diff.shown.push(read);
        room -= charsOf(read);
        continue;
      }
      const why = typeof read === 'string' ? read : OVER_THE_LIMIT;
      leaveOut(entry, why);
      if (why === OVER_THE_LIMIT) misfits++;
    }
  }
  return diff;
}

/** A plain unified diff of `files` for a person, with a line for each file that it leaves out. */
export function diffForPerson(snapshot: Snapshot, files: string[], maxChars: number): string {
  const { shown, unread } = readDiff(snapshot, files, {
    context: 3,
    wholeUpTo: 0,
    numbered: false,
    maxChars,
    maxMisfits: 5,
  });
  const omitted = unread.slice(0, UNREAD_NAMED).map(({ file, why }) => `Not shown: ${file} (${why})`);
  const more = unread.length > omitted.length ? [`Not shown: ${unread.length - omitted.length} more`] : [];
  return [...shown.map(({ header, body }) => `${header}\n${body}`), ...omitted, ...more].join('\n');
}
