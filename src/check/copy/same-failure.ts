import { type Kind, signOf } from '../../output/ranking/signs.ts';
import { groupBy } from '../../system/group-by.ts';
import type { CopySite } from './copy-site.ts';

/** A failed command: its ending in words, and its output. */
export interface Failure {
  ending: string;
  log: string;
}

const NAMES_THE_CAUSE: Kind[] = ['failure', 'error', 'finding'];

/** Without times, line numbers, ports and ids. */
function linesOf(log: string): { kind: Kind; text: string }[] {
  return log
    .split('\n')
    .filter((line) => line.trim() !== '')
    .map((line) => ({
      kind: signOf(line).kind,
      text: line
        .replace(/[\w.-]+/g, (word) => (/\d/.test(word) ? '#' : word))
        .replace(/[\s_=-]+/g, ' ')
        .trim(),
    }));
}

/**
 * The control for a copy when the live tree fails too, so that no files are known to pass: the copy's failure counts
 * only if the live tree shows all of it. Output that names no cause may come from anything that the copy lacks.
 */
export function liveTreeShows(
  live: Failure,
  inCopy: Failure,
  site: Pick<CopySite, 'isComplete' | 'restorePaths'>,
): boolean {
  const lines = linesOf(site.restorePaths(inCopy.log));
  const shown = new Set(linesOf(live.log).map(({ text }) => text));
  const causes = lines.filter(({ kind }) => NAMES_THE_CAUSE.includes(kind));
  if (causes.length > 0) return causes.every(({ text }) => shown.has(text));
  const isShown = lines.every(({ kind, text }) => kind === 'routine' || shown.has(text));
  const saysWhy = lines.some(({ kind, text }) => kind === 'trouble' && !/npm|ELIFECYCLE|make|command/i.test(text));
  return isShown && live.ending === inCopy.ending && (site.isComplete || saysWhy);
}

/**
 * Whether a command that failed before gives no further cause now. Where it names none, all that it says must be old.
 * So it must where `tests` have run ahead of the step that fails, but for the lines that name them.
 */
export function showsNothingNew(before: Failure, now: Failure, tests: string[]): boolean {
  const lines = linesOf(now.log);
  const causes = lines.filter(({ kind }) => NAMES_THE_CAUSE.includes(kind));
  const old = groupBy(linesOf(before.log), ({ text }) => text);
  // Without their numbers, two failures may read alike, so each old line accounts for one.
  if (before.ending !== now.ending || !causes.every(({ text }) => old.get(text)?.pop())) return false;
  if (causes.length > 0 && tests.length === 0) return true;
  const names = linesOf([...new Set(tests)].join('\n'));
  return lines.every(
    ({ kind, text }) => kind === 'routine' || old.has(text) || names.some((name) => text.includes(name.text)),
  );
}
