import { changedPaths, type Tree } from '../../git/tree.ts';
import { allowedBy } from '../../integrity/changes/allowed.ts';
import { belongsToTests } from '../../languages/file-kinds.ts';
import type { Project } from '../../project/paths.ts';
import type { Run } from '../../run/schema.ts';

/** Among the tests, Markdown may be what they expect. */
function isProse(file: string): boolean {
  return /\.(?:md|markdown)$/i.test(file) && !belongsToTests(file);
}

/** What differs between two fingerprints, but for the check's own output and `gate.ignore`. */
export function changedInTurn(
  project: Project,
  { outputs, ignore }: Pick<Run, 'outputs' | 'ignore'>,
  before: Tree,
  after: Tree,
): string[] {
  const isIgnored = ignore
    ? allowedBy({ allowTestChanges: ignore, project, check: { cwd: project.root }, tree: after })
    : isProse;
  return changedPaths(before, after, outputs).filter((file) => !isIgnored(file));
}
