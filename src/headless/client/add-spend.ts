import type { Spend } from '../../hosts/client.ts';
import type { Run } from '../../run/schema.ts';

/** The run's usage with one more report from its client. A cumulative report never lowers it: a failed start reports 0. */
export function addSpend(usage: Run['usage'], spend: Spend | null, isCumulative: boolean): Run['usage'] {
  if (!spend || spend.inputTokens + spend.outputTokens === 0) return usage;
  const merge = (field: keyof Spend): number | null => {
    const [before = null, now] = [usage?.[field], spend[field]];
    if (before === null || now === null) return before ?? now;
    return isCumulative ? Math.max(before, now) : before + now;
  };
  return { inputTokens: merge('inputTokens'), outputTokens: merge('outputTokens'), costUsd: merge('costUsd') };
}
