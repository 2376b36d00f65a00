import { isSourceFile, kindOf } from '../../languages/file-kinds.ts';
import { languageOf } from '../../languages/languages.ts';
import { lexProse, replaceSpans } from '../../languages/reading/code.ts';
import { graftTests } from '../../languages/reading/embedded-tests.ts';
import type { Changes } from '../inspection.ts';
import type { Edit } from './edits.ts';
import { UNREAD } from './live-text.ts';

const FOR_A_TOOL =
  /^#!|^\W{1,6}(?:nolint|noqa|nosec|type:|eslint-|biome-|pragma\b|pylint:)|@(?:type|param|returns?) \{/;

/** What is left of a raw docstring. */
const STRING_PREFIX = /^\s*[ru]$/i;

function withoutRemarks(file: string, text: string): string {
  const language = languageOf(file, text);
  const bare = replaceSpans(text, lexProse(text, language), ({ kind, start, end }) => {
    const found = text.slice(start, end);
    const before = (): string => text.slice(Math.max(0, start - 500), start);
    const isRemark =
      kind === 'comment'
        ? !FOR_A_TOOL.test(found) && !language.directive?.test(found)
        : language.isDocstring?.(found, before());
    return isRemark ? '' : found;
  });
  return bare
    .split('\n')
    .map((line) => line.trimEnd())
    .filter((line) => line !== '' && !(language.isDocstring && STRING_PREFIX.test(line)))
    .join('\n');
}

/** Whether an edit changes nothing but comments, docstrings and blank lines. */
function changesOnlyRemarks({ file, before, after }: Edit): boolean {
  if (!isSourceFile(file) || before === UNREAD || after === UNREAD || after === null) return false;
  // An empty file can make a package.
  if (before === null && after.trim() === '') return false;
  return withoutRemarks(file, before ?? '') === withoutRemarks(file, after);
}

function changesOnlyEmbeddedTests(edit: Edit): boolean {
  const { file, before, after } = edit;
  if (!languageOf(file).embedded?.isUsual || before === null || after === null) return false;
  const [old, now] = [before, after].map((text) =>
    graftTests(file, text, '').replaceAll(languageOf(file).embedded?.placeholder ?? '', ''),
  );
  return changesOnlyRemarks({ ...edit, before: old ?? '', after: now ?? '' });
}

/** Whether a change touches more than documentation and comments. With `product`, tests do not count either. */
export function hasSubstance({ files, edits }: Changes, scope: 'product' | 'anything'): boolean {
  const byFile = new Map(edits.map((edit) => [edit.file, edit]));
  return files.some((file) => {
    const [kind, edit] = [kindOf(file), byFile.get(file)];
    if (kind === 'doc' || (kind === 'test' && scope === 'product')) return false;
    return !edit || !(changesOnlyRemarks(edit) || (scope === 'product' && changesOnlyEmbeddedTests(edit)));
  });
}
