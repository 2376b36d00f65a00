import { classifyCommand } from '../guard/classify.ts';
import type { RunHistory } from '../guard/verdict.ts';
import type { Project } from '../project/paths.ts';
import type { CheckSpec } from './spec.ts';

/** Why the guard will not run this check, or null. It is asked every time, since the scripts it names can change. */
export function guardRefusal({ root }: Project, check: CheckSpec, allow: string[], run?: RunHistory): string | null {
  const verdict = classifyCommand(check.command, { as: 'check', cwd: check.cwd, root, env: process.env, allow, run });
  return verdict.allowed ? null : verdict.reason;
}
