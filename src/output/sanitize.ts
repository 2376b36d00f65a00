import type { Env } from '../project/paths.ts';
import { knownSecrets } from '../secrets/project-files.ts';
import { redact } from '../secrets/redact.ts';
import { clean } from './clean.ts';
import { betweenCharacters } from './cut.ts';

const PREVIEW_CHARS = 500;

/** Valid UTF-8, then clean, then redacted: in that order a colour code inside a token cannot hide it. */
export function sanitize(text: string, env: Env = knownSecrets()): string {
  return redact(clean(Buffer.from(text).toString()), env);
}

/** Text for an event's field. It is redacted before it is cut, so that no secret survives in part. */
export function preview(text: string): string {
  const whole = sanitize(text);
  return whole.length > PREVIEW_CHARS ? `${whole.slice(0, betweenCharacters(whole, PREVIEW_CHARS - 1))}…` : whole;
}
