import type { TextChange } from '../../git/diff.ts';
import { isSourceFile, isTestFile, kindOf } from '../../languages/file-kinds.ts';
import { listFiles } from '../../modules/modules.ts';
import { nearestTests } from '../../modules/nearest-tests.ts';
import { rankByMention } from '../../modules/rank-by-mention.ts';
import { roleByPath } from '../../runners/file-roles.ts';

/** Up to this many test files all run. */
const FEW = 10;
const SHARE_OF_MANY = 0.1;

function concernsEveryTest(file: string): boolean {
  return kindOf(file) === 'lockfile' || ['config', 'manifest'].includes(roleByPath(file));
}

/** The test files that reach a change. Undefined if imports do not show them, so that all must run. */
export function reachingTests(top: string, changed: string[], texts: TextChange[]): string[] | undefined {
  if (changed.some(concernsEveryTest)) return undefined;
  const tests = nearestTests(top, changed);
  if (tests.length === 0 && changed.some(isSourceFile)) return undefined;
  if (tests.length <= FEW || tests.length <= listFiles(top).filter(isTestFile).length / 2) return tests;
  // Behind one index every test reaches every change, and running them all would repeat the whole pass.
  const rewrites = texts
    .filter(({ path }) => isSourceFile(path) && !tests.includes(path))
    .map(({ path, before, after }) => ({ file: path, before: before ?? '', after: after ?? '' }));
  const changedTests = tests.filter((file) => changed.includes(file)).length;
  return rankByMention(top, tests, changed, rewrites).slice(0, changedTests + Math.ceil(tests.length * SHARE_OF_MANY));
}
