import path from 'node:path';
import type { FileEdit, Replacement } from '../system/file-edit.ts';
import { smallText, statOf } from '../system/lenient-files.ts';
import { keepsHooks } from './hook-settings.ts';
import { startScope } from './interpret/scope.ts';
import type { Effect } from './paths/effect.ts';
import { judgePath } from './paths/judge.ts';
import { realFile } from './paths/places.ts';
import { isRunFile, settingsFileAt } from './paths/protected.ts';
import { sameButForTicks } from './ticks.ts';
import { type GuardContext, refuse, type Verdict, verdictOf } from './verdict.ts';
import { valuableKind } from './vocabulary/valuables.ts';

/** Hosts differ on whether a replacement applies once or everywhere, so both results are given. Null: no match. */
function applied(text: string, replacements: Replacement[]): string[] | null {
  let [once, everywhere] = [text, text];
  for (const { from, to } of replacements) {
    if (!once.includes(from)) return null;
    once = once.replace(from, () => to);
    everywhere = from === '' ? once : everywhere.replaceAll(from, () => to);
  }
  return [once, everywhere];
}

function onlyTicks(edit: FileEdit): boolean {
  if (edit.kind === 'replace') return edit.replacements.every(({ from, to }) => sameButForTicks(from, to));
  return edit.kind === 'write' && sameButForTicks(smallText(edit.path) ?? '', edit.content);
}

function textsAfter(edit: FileEdit, before: string): string[] | null {
  if (edit.kind === 'replace') return applied(before, edit.replacements);
  return [edit.kind === 'write' ? edit.content : ''];
}

function effectOf(edit: FileEdit): Effect {
  if (edit.kind === 'delete') return edit.moves ? 'rename' : 'delete';
  if (edit.kind === 'replace') return 'edit';
  if (!statOf(edit.path)) return 'overwrite';
  // Source and prose are often edited by writing them whole. Data and secrets are lost that way.
  const name = path.basename(edit.path);
  if (!valuableKind(name) || name.endsWith('.ipynb')) return 'edit';
  const kept = new Set(edit.content.split(/\r?\n/));
  const lines = smallText(edit.path)?.split(/\r?\n/);
  return lines?.every((line) => line === '' || kept.has(line)) ? 'edit' : 'overwrite';
}

/** Judges a call of a host's edit tool. */
export function classifyEdit(edit: FileEdit, context: GuardContext): Verdict {
  return verdictOf(() => {
    const scope = startScope(context);
    const file = realFile(scope, edit.path);
    if (isRunFile(scope, file) && onlyTicks(edit)) return;
    const settings = settingsFileAt(scope, file);
    if (!settings) return judgePath(scope, effectOf(edit), edit.path);
    const before = (smallText(file) ?? '').replaceAll('\r\n', '\n');
    // A host may still place text that does not match exactly, and then the result cannot be told.
    if (!textsAfter(edit, before)?.every((after) => keepsHooks(settings, before, after)))
      refuse('hook-settings', edit.path);
  });
}
