import path from 'node:path';
import { UNKNOWN } from './marks.ts';

export function programName(file: string): string {
  return file.slice(Math.max(file.lastIndexOf('/'), file.lastIndexOf('\\')) + 1).replace(/\.(?:exe|cmd|bat)$/i, '');
}

/** Every word that a text mentions, also inside quotes and `--option=a,b`. A search for names that needs no parser. */
export function mentionedWords(text: string): string[] {
  return text.match(/[^\s'"`;&|<>()=,]{1,255}/g) ?? [];
}

/** An absolute path. One that starts with unknown text stays unknown. */
export function resolveFrom(cwd: string, target: string): string {
  if (target.startsWith(UNKNOWN)) return target;
  return cwd.startsWith(UNKNOWN) && !path.isAbsolute(target) ? `${UNKNOWN}/${target}` : path.resolve(cwd, target);
}

export const SHELL_NAMES = 'sh bash dash zsh ksh ash';

/** Whether a file that is started by its path runs in a shell. */
export function isShellScript(file: string, text: string): boolean {
  return text.startsWith('#!') ? /^#![^\n]{0,80}\b(?:ba|da|z|k|a)?sh\b/.test(text) : file.endsWith('.sh');
}
