import { redact } from '../secrets/redact.ts';
import type { Env } from '../store/project.ts';
import { clean } from './clean.ts';

/** Valid UTF-8, then clean, then redacted: in that order a colour code inside a token cannot hide it. */
export function sanitize(text: string, env: Env = process.env): Promise<string> {
  return redact(clean(Buffer.from(text).toString()), env);
}
