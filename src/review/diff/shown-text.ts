// biome-ignore-all lint/suspicious/noControlCharactersInRegex: they are what this file takes out.

import fs from 'node:fs';
import path from 'node:path';
import { decodeUnlessBinary } from '../../git/diff.ts';
import { isSourceFile } from '../../languages/file-kinds.ts';
import { withProjectSecrets } from '../../output/project-secrets.ts';
import type { Env } from '../../project/paths.ts';
import { credentialsFileKind } from '../../secrets/file-kinds.ts';
import { findFileValues } from '../../secrets/file-values.ts';
import { readSecrets, withSecrets } from '../../secrets/project-files.ts';
import { findEverySecret } from '../../secrets/redact.ts';
import { mask, type Span } from '../../secrets/span.ts';
import { decodeText } from '../../system/files.ts';
import { linkStatOf, orAbsent } from '../../system/lenient-files.ts';

export const MAX_FILE_BYTES: number = 2 * 1024 * 1024;
const KEY_FILE = /\.(?:pem|key|p8|p12|pfx|ppk|jks|keystore)$|(?:^|\/)id_(?:rsa|dsa|ecdsa|ed25519)$/i;
const COLOUR = /\x1b\[[\d;]*m/g;
/** They are replaced, not obeyed as a terminal would, or they could erase code from the reader's view. */
const INVISIBLE = /[\0-\x08\x0b-\x1f\x7f-\x9f\u2028\u2029\p{Cf}]/gu;

/** Whether nothing of a file's content may be shown. */
export function holdsSecrets(file: string): boolean {
  const kind = credentialsFileKind(file);
  return kind === 'store' || kind === 'environment' || KEY_FILE.test(file);
}

/** What to mask in a change: the project's secrets, and those in the credentials files among `files`. */
export function secretsAround(top: string, files: string[], env: Env): Env {
  const values = files.filter(holdsSecrets).flatMap((file) => readSecrets(path.join(top, file)));
  return withSecrets(withProjectSecrets(env, top), values);
}

/** A link gives its target, and is never followed. Undefined if the file is too large or cannot be read. */
export function readLiveBytes(top: string, file: string): Buffer | undefined {
  const absolute = path.join(top, file);
  const stats = linkStatOf(absolute);
  if (stats?.isSymbolicLink()) return orAbsent(() => fs.readlinkSync(absolute, 'buffer'));
  return stats?.isFile() && stats.size <= MAX_FILE_BYTES ? orAbsent(() => fs.readFileSync(absolute)) : undefined;
}

/** A mask for each line of a secret keeps the line numbers true. */
function byLine(text: string, span: Span): Span[] {
  const lines = text.slice(span.start, span.end).matchAll(/.+/g);
  return Array.from(lines, ({ 0: line, index }) => ({
    ...span,
    start: span.start + index,
    end: span.start + index + line.length,
  }));
}

/** A file's text with its secrets masked, or null if it is binary. Masking comes first: a hunk may hold half a key. */
export function shownText(file: string, bytes: Buffer, secrets: Env): string | null {
  // A NUL in a comment must not hide source.
  const decoded = decodeUnlessBinary(bytes) ?? (isSourceFile(file) ? decodeText(bytes) : null);
  if (decoded === null) return null;
  const text = decoded.replaceAll('\r\n', '\n').replace(COLOUR, '').replace(INVISIBLE, '\ufffd');
  const spans = [...findEverySecret(text, secrets), ...(credentialsFileKind(file) ? findFileValues(text, file) : [])];
  return mask(
    text,
    spans.flatMap((span) => byLine(text, span)),
  );
}
