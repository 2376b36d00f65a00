import fs from 'node:fs';
import { recordToolchain } from '../../check/environment/toolchain.ts';
import type { CheckSpec } from '../../check/spec.ts';
import { isInside } from '../../system/files.ts';

/** Makes each path into the worktree `from` lead to the same place in `to`. */
export function movePaths(text: string, from: string, to: string): string {
  const name = from.replace(/[^\w/]/g, '\\$&');
  return text.replace(new RegExp(`(?<![\\w./-])${name}(?![\\w.-])`, 'g'), () => to);
}

/** The parts of a check that name its worktree, as they are in another one. */
export function moveCheck(
  check: CheckSpec,
  from: string,
  to: string,
): Pick<CheckSpec, 'command' | 'cwd' | 'steering' | 'toolchain'> {
  const move = (text: string): string => movePaths(text, from, to);
  const cwd = move(check.cwd);
  const steering = check.steering && Object.entries(check.steering).map(([name, value]) => [name, move(value)]);
  // The new worktree's own venv comes first. The first one's tools still serve where it has none.
  const { VIRTUAL_ENV: venv, ...rest } = check.toolchain;
  const own = fs.existsSync(cwd) ? recordToolchain(cwd, venv && isInside(from, venv) ? rest : check.toolchain) : {};
  return {
    command: move(check.command),
    cwd,
    steering: steering && Object.fromEntries(steering),
    toolchain: { ...check.toolchain, ...own },
  };
}
