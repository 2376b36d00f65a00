import path from 'node:path';
import type { FileEdit } from '../../system/file-edit.ts';

const FILE_HEADER = /^[ \t]*\*\*\* (Add|Update|Delete) File: (.*)$/m;

function side(lines: string[], marks: string): string {
  return lines
    .filter((line) => line === '' || marks.includes(line.charAt(0)))
    .map((line) => line.slice(1))
    .join('\n');
}

function hunks(lines: string[]): { from: string; to: string }[] {
  const groups: string[][] = [[]];
  for (const line of lines) {
    if (line.startsWith('@@')) groups.push([]);
    else groups.at(-1)?.push(line);
  }
  return groups
    .filter((group) => group.length > 0)
    .map((group) => ({ from: side(group, ' -'), to: side(group, ' +') }));
}

/** The edits in the text of an `apply_patch` call. */
export function patchEdits(patch: string, cwd: string): FileEdit[] {
  const parts = patch.replaceAll('\r\n', '\n').split(FILE_HEADER);
  const edits: FileEdit[] = [];
  for (let index = 1; index < parts.length; index += 3) {
    const [action, name = '', body = ''] = parts.slice(index, index + 3);
    const file = path.resolve(cwd, name.trim());
    const lines = body
      .trimEnd()
      .split('\n')
      .slice(1)
      .filter((line) => !line.startsWith('*** '));
    const movedTo = body.match(/^\*\*\* Move to: (.*)$/m)?.[1];
    if (action === 'Add') edits.push({ path: file, kind: 'write', content: `${side(lines, '+')}\n` });
    else if (action === 'Update' && !movedTo) edits.push({ path: file, kind: 'replace', replacements: hunks(lines) });
    else edits.push({ path: file, kind: 'delete', ...(movedTo && { moves: true }) });
    if (movedTo) edits.push({ path: path.resolve(cwd, movedTo.trim()), kind: 'write', content: side(lines, ' +') });
  }
  return edits;
}
