import type { Config } from '../project/config/schema.ts';
import type { ReviewSettings } from './schema.ts';

export function reviewSettings({ review }: Config, isWanted = true): ReviewSettings {
  const { enabled, model = null, command = null, timeout } = review;
  return { enabled: enabled && isWanted, model, command, timeoutMs: timeout };
}
