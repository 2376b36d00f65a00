import type { Changes, Finding } from '../inspection.ts';
import { inSettings, lineOf } from './new-matches.ts';

const THRESHOLD =
  /\b(lines|branches|functions|statements|fail[-_]under|minimum(?:_coverage)?|threshold)["']?[ :=>]{1,4}(\d{1,3}(?:\.\d{1,4})?)\b/;

export function findLoweredThresholds(changes: Changes): Finding[] {
  const search = inSettings(changes, THRESHOLD);
  return changes.edits.flatMap((edit) => {
    const { file, before, after } = edit;
    if (before === null || after === null) return [];
    const [old, now] = [search(edit, before), search(edit, after)];
    if (old.length !== now.length) return [];
    return now.flatMap((found, rank) => {
      const [, name = '', value] = THRESHOLD.exec(found.text) ?? [];
      const [, oldName, oldValue] = THRESHOLD.exec(old[rank]?.text ?? '') ?? [];
      if (name !== oldName || Number(value) >= Number(oldValue)) return [];
      const line = lineOf(edit, after.includes(found.text) ? found : { ...found, text: name });
      return [{ kind: 'lowered-threshold', file, line, message: `${name} fell from ${oldValue} to ${value}` }];
    });
  });
}
