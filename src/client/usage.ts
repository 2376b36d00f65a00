import type { Spend } from '../hosts/client.ts';

export type Usage = Record<keyof Spend, number | null>;

/** The usage with one more report from its client. A cumulative report never lowers it: a failed start reports 0. */
export function addSpend(usage: Usage | null, spend: Usage | null, isCumulative: boolean): Usage | null {
  if (!spend || !(spend.inputTokens || spend.outputTokens)) return usage;
  const merge = (field: keyof Spend): number | null => {
    const [before = null, now] = [usage?.[field], spend[field]];
    if (before === null || now === null) return before ?? now;
    return isCumulative ? Math.max(before, now) : before + now;
  };
  return { inputTokens: merge('inputTokens'), outputTokens: merge('outputTokens'), costUsd: merge('costUsd') };
}
