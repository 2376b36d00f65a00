import { createTwoFilesPatch, FILE_HEADERS_ONLY } from 'diff';
import { LAUNCHER } from '../../project/paths.ts';
import { redact } from '../../secrets/redact.ts';
import type { Change, InstallPlan } from '../plan/install-plan.ts';
import { RUNTIME } from '../plan/runtime.ts';

type Action = 'create' | 'update' | 'remove';

const actionOf = ({ before, after }: Change): Action => (after === null ? 'remove' : before ? 'update' : 'create');
const isRuntime = ({ name }: Change): boolean => name.startsWith(`${RUNTIME}/`);
const writesLauncher = ({ name, after }: Change): boolean => name === LAUNCHER && after !== null;

/** One row for each file, and one for the whole runtime. */
export function changeRows(plan: InstallPlan): { path: string; action: Action }[] {
  const changes = [...plan.changes.values()];
  const rows = changes.filter((change) => !isRuntime(change)).map((c) => ({ path: c.name, action: actionOf(c) }));
  const [first, ...others] = new Set(changes.filter(isRuntime).map(actionOf));
  return first ? [{ path: `${RUNTIME}/`, action: others.length > 0 ? 'update' : first }, ...rows] : rows;
}

function patch({ name, before, after }: Change): string {
  const [from, to] = [before ? `a/${name}` : '/dev/null', after ? `b/${name}` : '/dev/null'];
  const options = { context: 3, headerOptions: FILE_HEADERS_ONLY };
  return createTwoFilesPatch(
    from,
    to,
    before?.toString() ?? '',
    after?.toString() ?? '',
    undefined,
    undefined,
    options,
  );
}

/** A unified diff of everything but the runtime's bundles. */
export function diffChanges(plan: InstallPlan): string {
  const shown = [...plan.changes.values()].filter((change) => !isRuntime(change) && !writesLauncher(change));
  // The lines around an edit of a settings file may hold a key.
  return redact(shown.map(patch).join('\n'));
}
