import { spawnSync } from 'node:child_process';
import { statOf } from '../../system/lenient-files.ts';
import { resolveIn, type Scope } from '../interpret/scope.ts';

const LISTERS = { tar: ['tar', '-tf'], zip: ['unzip', '-Z1'] } as const;
const LISTING_TIMEOUT_MS = 3000;
const MAX_LISTING_BYTES = 4 << 20;

/** The files in an archive. Undefined when it is not on this disk yet, or cannot be listed quickly. */
export function archiveMembers(scope: Scope, format: keyof typeof LISTERS, archive: string): string[] | undefined {
  const file = resolveIn(scope, archive);
  if (scope.machine.kind !== 'local' || !statOf(file)?.isFile()) return undefined;
  const [program, flag] = LISTERS[format];
  const { status, stdout } = spawnSync(program, [flag, file], {
    // TAR_OPTIONS and UNZIP could turn a listing into something else.
    env: { PATH: scope.inspection.context.env.PATH, LC_ALL: 'C.UTF-8' },
    encoding: 'utf8',
    timeout: LISTING_TIMEOUT_MS,
    maxBuffer: MAX_LISTING_BYTES,
  });
  return status === 0 ? stdout.split('\n').filter((name) => name !== '' && !name.endsWith('/')) : undefined;
}
