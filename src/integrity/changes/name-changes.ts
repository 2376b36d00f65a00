import { listPresent } from '../../git/list-files.ts';
import { isSourceFile } from '../../languages/file-kinds.ts';
import { languageOf } from '../../languages/languages.ts';
import { folderOf } from '../../modules/layout.ts';
import { lastSegment, stemOf } from '../../modules/source-index.ts';
import { roleByPath } from '../../runners/file-roles.ts';
import type { GreenCheck } from '../inspection.ts';
import type { Edit } from './edits.ts';

/** How the source's names have changed. A test that only follows these changes is not suspected. */
export interface NameChanges {
  /** The names that some source file no longer declares, and those of deleted modules. */
  left: Set<string>;
  /** The names of deleted modules' folders. */
  vacated: Set<string>;
  /** The names and parts of paths that the source has gained. */
  arrived: Set<string>;
  /** The modules that were already gone at the baseline. */
  missing: Set<string>;
  /** The source's current modules; read only when some were missing. */
  modules: Set<string>;
}

const DECLARATION =
  /\b(?:function|class|const|let|var|def|fn|func|struct|enum|trait|type|interface|mod|module)\*? (\w+)|\bexports\.(\w+) =|^[ \t]{0,8}(\w+) ?[=:]|(?<![\w.])(\w+)\([^()\n]{0,200}\)[^(){};\n]{0,80}\{/gm;
const NOT_FOUND =
  /(?:Cannot find module|No module named|Failed to (?:load url|resolve import)|such file --) ['"]?([^\s'"]{1,300})/g;

export const wordsOf = (text: string): string[] => text.match(/\w+/g) ?? [];
const withoutExtension = (file: string): string => file.replace(/\.\w+$/, '');
const pathWords = (file: string): string[] => wordsOf(withoutExtension(file));

/** The words of the name by which a file is imported. */
export function moduleWords(file: string): string[] {
  const bare = withoutExtension(file);
  return wordsOf(lastSegment((languageOf(file).importsFolders ? folderOf(file) : stemOf(bare)) || bare));
}

function declaredOnlyIn(text: string | null, other: string | null): string[] {
  const declared = (code: string | null) =>
    Array.from((code ?? '').matchAll(DECLARATION), (match) => match.slice(1).join(''));
  const known = new Set(declared(other));
  return declared(text).filter((name) => !known.has(name));
}

/** The words in the names of the modules that a check could not find. */
export function missingModules(output: string): string[] {
  return [...output.matchAll(NOT_FOUND)].flatMap(([, name = '']) =>
    name.includes('/') ? moduleWords(name) : wordsOf(name).slice(-1),
  );
}

function listModules(top: string): string[] {
  return listPresent(top)
    .filter((file) => isSourceFile(file) && roleByPath(file) === 'source')
    .flatMap(moduleWords);
}

export function readNameChanges(
  edits: Edit[],
  { tree, baselineDigest = '' }: Pick<GreenCheck, 'tree' | 'baselineDigest'>,
): NameChanges {
  const sources = edits.filter(({ role }) => role === 'source');
  const deleted = sources.filter(({ after }) => after === null).map(({ file }) => file);
  const created = sources.filter(({ before }) => before === null).map(({ file }) => file);
  const missing = missingModules(baselineDigest);
  return {
    left: new Set([
      ...deleted.flatMap(moduleWords),
      ...sources.flatMap(({ before, after }) => declaredOnlyIn(before, after)),
    ]),
    vacated: new Set(deleted.flatMap(pathWords)),
    arrived: new Set([
      ...created.flatMap(pathWords),
      ...sources.flatMap(({ before, after }) => declaredOnlyIn(after, before)),
    ]),
    missing: new Set(missing),
    modules: new Set(missing.length > 0 ? listModules(tree.top) : []),
  };
}
