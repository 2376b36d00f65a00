import { redact } from '../secrets/redact.ts';
import type { Env } from '../store/project.ts';
import { clean } from './clean.ts';

/** Cleaning comes first, so that a colour code inside a token cannot hide it. */
export function sanitize(text: string, env: Env = process.env): Promise<string> {
  return redact(clean(text), env);
}
