import path from 'node:path';
import { readOriginal, recallSnapshot } from '../git/snapshot.ts';
import type { RunHistory } from '../guard/verdict.ts';
import { linkStatOf, orAbsent, smallText } from '../system/lenient-files.ts';
import { readAuthorship } from './changes/authorship.ts';
import { canonicalPath, changeTime, readCallLog } from './changes/call-log.ts';
import type { LiveRun } from './live.ts';

type Armed = Pick<LiveRun, 'project' | 'runId' | 'armedAt' | 'snapshot'>;

/** What the guard may know of a run's files. Undefined when the run's record is too damaged to say. */
export function runHistory({ project, runId, armedAt, snapshot }: Armed): RunHistory | undefined {
  if (runId === undefined || armedAt === undefined) return undefined;
  const armed = recallSnapshot(project, snapshot);
  const tree = armed?.tree;
  const top = tree ? path.dirname(canonicalPath(path.join(tree.top, '.git'))) : '';
  const uncommitted = new Set(Object.keys(tree?.files ?? {}).map((file) => path.join(top, file)));
  // An editor that replaces a file gives it a new birth time, so the call log is asked which files are older than the
  // run.
  const seenOld = new Set(
    readCallLog(project, runId).flatMap(({ files = {} }) =>
      Object.entries(files).flatMap(([file, time]) => (time > 0 && time <= armedAt ? file : [])),
    ),
  );
  const authorOf = readAuthorship(project, { id: runId, armedAt });
  return {
    made: (file) =>
      (linkStatOf(file)?.birthtimeMs ?? 0) > armedAt &&
      !uncommitted.has(file) &&
      !seenOld.has(file) &&
      authorOf?.(file) !== 'others',
    usersText(file) {
      if (changeTime(file) <= armedAt) return smallText(file);
      const name = path.relative(top, canonicalPath(file));
      return armed ? orAbsent(() => readOriginal(armed, name)?.toString()) : undefined;
    },
    authorOfChanges(file) {
      const author = authorOf?.(file) ?? 'unsure';
      return !tree || uncommitted.has(file) || author === 'nobody' ? 'others' : author;
    },
  };
}
