import type { Change, Plan } from '../plan/install-plan.ts';
import { RUNTIME } from '../plan/runtime.ts';

type Action = 'create' | 'update' | 'remove';

export interface ChangeRow {
  path: string;
  action: Action;
}

const actionOf = ({ before, after }: Change): Action => (after === null ? 'remove' : before ? 'update' : 'create');
const isRuntime = ({ name }: Change): boolean => name.startsWith(`${RUNTIME}/`);

/** One row for each file, and one for the whole runtime. */
export function changeRows(plan: Plan): ChangeRow[] {
  const changes = [...plan.changes.values()];
  const rows = changes.filter((change) => !isRuntime(change)).map((c) => ({ path: c.name, action: actionOf(c) }));
  const [first, ...others] = new Set(changes.filter(isRuntime).map(actionOf));
  return first ? [{ path: `${RUNTIME}/`, action: others.length > 0 ? 'update' : first }, ...rows] : rows;
}

export function listChanges(plan: Plan): string {
  return changeRows(plan)
    .map(({ path, action }) => `  ${action}  ${path}`)
    .join('\n');
}

/** A unified diff of everything but the runtime's bundles. */
export async function diffChanges(plan: Plan): Promise<string> {
  const { createTwoFilesPatch, FILE_HEADERS_ONLY } = await import('diff');
  const patch = ({ name, before, after }: Change): string =>
    createTwoFilesPatch(
      before ? `a/${name}` : '/dev/null',
      after ? `b/${name}` : '/dev/null',
      before?.toString() ?? '',
      after?.toString() ?? '',
      undefined,
      undefined,
      { context: 3, headerOptions: FILE_HEADERS_ONLY },
    );
  const { redact } = await import('../../secrets/redact.ts');
  // The lines around an edit of a settings file may hold a key.
  return redact(
    [...plan.changes.values()]
      .filter((change) => !isRuntime(change) && !change.executable)
      .map(patch)
      .join('\n'),
  );
}
