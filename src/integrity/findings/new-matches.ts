import { findAll, type Match } from '../../languages/reading/code.ts';
import { lineFinder } from '../../languages/reading/positions.ts';
import type { Edit } from '../changes/edits.ts';
import { runnerSettings } from '../changes/manifests.ts';
import type { Changes, Finding } from '../inspection.ts';

/** Searches one version of an edited file. */
export type Search = (edit: Edit, text: string) => Match[];

/** Searches config files, and the part of a manifest that steers the check. */
export function inSettings({ inputs }: Changes, pattern: RegExp): Search {
  return ({ file, role }, text) =>
    findAll(role === 'manifest' ? runnerSettings(file, text, inputs) : role === 'config' ? text : '', pattern);
}

/** A manifest's settings are searched apart from their file, so there the line is found by the text. */
export function lineOf({ after, role }: Edit, found: Match): number {
  const text = after ?? '';
  return lineFinder(text)(role === 'manifest' ? text.lastIndexOf(found.text) : found.start);
}

/** A finding for each file that has more matches than it had. `says` follows the matched text in the message. */
export function findNewMatches(edits: Edit[], kind: string, says: string, search: Search): Finding[] {
  const matches = edits.map((edit) => {
    const find = (text: string | null): Match[] => (text === null ? [] : search(edit, text));
    return { edit, old: find(edit.before), now: find(edit.after) };
  });
  // What only moved between files is not new.
  if (matches.reduce((growth, { old, now }) => growth + now.length - old.length, 0) <= 0) return [];
  return matches.flatMap(({ edit, old, now }) => {
    const found = now[old.length];
    if (!found) return [];
    const message = `${found.text.replace(/\s+/g, ' ').trim().slice(0, 80)} ${says}`;
    return [{ kind, file: edit.file, line: lineOf(edit, found), message }];
  });
}
