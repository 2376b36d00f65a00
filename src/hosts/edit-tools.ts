import path from 'node:path';
import type { FileEdit } from '../system/file-edit.ts';
import { fieldsOf, textOf } from './event.ts';

/** The edit in a call of a write or replace tool. Claude Code and Gemini CLI name these fields alike. */
export function editsOf(input: Record<string, unknown>, cwd: string): FileEdit[] {
  const file = textOf(input.file_path) ?? textOf(input.notebook_path);
  if (file === undefined) return [];
  const target = path.resolve(cwd, file);
  const content = textOf(input.content) ?? textOf(input.new_source);
  if (content !== undefined) return [{ path: target, kind: 'write', content }];
  const replacements = (Array.isArray(input.edits) ? input.edits : [input])
    .map(fieldsOf)
    .map((edit) => ({ from: textOf(edit.old_string) ?? '', to: textOf(edit.new_string) ?? '' }));
  return [{ path: target, kind: 'replace', replacements }];
}
