import * as z from 'zod/mini';
import { flag, maybeNumber, maybeText, number, text } from '../project/formats/fields.ts';

/** The kind of finding that a reviewer's reason becomes. */
export const SENT_BACK = 'review';

/** The config's `review`, as a run pins it. */
export const reviewSettingsSchema = z.object({
  enabled: flag,
  model: maybeText,
  command: maybeText,
  timeoutMs: number,
});
export type ReviewSettings = z.output<typeof reviewSettingsSchema>;

export const usageSchema = z.object({ inputTokens: maybeNumber, outputTokens: maybeNumber, costUsd: maybeNumber });

/** What came of reading one change. Every text in it is redacted and bounded. */
export const reviewSchema = z.object({
  /** A hash of the diff. */
  change: text,
  /** Null when it was not reviewed. */
  verdict: z.nullable(z.enum(['ok', 'send-back'])),
  whyNot: maybeText,
  reasons: z.array(z.object({ file: text, line: number, text })),
  /** The first of the changed files that were not shown. */
  unread: z.array(z.object({ file: text, why: text })),
  unreadCount: number,
  /** Who was asked. */
  by: text,
  usage: z.nullable(usageSchema),
});
export type Review = z.output<typeof reviewSchema>;
export type Reason = Review['reasons'][number];
