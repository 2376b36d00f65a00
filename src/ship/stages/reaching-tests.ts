import { isSourceFile, kindOf } from '../../languages/file-kinds.ts';
import { nearestTests } from '../../modules/nearest-tests.ts';
import { roleByPath } from '../../runners/file-roles.ts';

function concernsEveryTest(file: string): boolean {
  return kindOf(file) === 'lockfile' || ['config', 'manifest'].includes(roleByPath(file));
}

/** The test files that reach a change. Undefined if imports do not show them, so that all must run. */
export function reachingTests(top: string, changed: string[]): string[] | undefined {
  if (changed.some(concernsEveryTest)) return undefined;
  const tests = nearestTests(top, changed);
  return tests.length === 0 && changed.some(isSourceFile) ? undefined : tests;
}
