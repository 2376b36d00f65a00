import fs from 'node:fs';
import path from 'node:path';
import { git, splitNul } from '../../git/git.ts';
import { isSourceFile } from '../../languages/test-files.ts';
import { roleByPath } from '../../runners/file-roles.ts';
import type { Inspection } from '../inspection.ts';
import type { Edit } from './edits.ts';

/** How the source's names have changed, which is all that a test may follow without being suspected. */
export interface Departures {
  /** The names that some source file no longer declares, and those of deleted modules. */
  left: Set<string>;
  /** The names of deleted modules' folders. */
  vacated: Set<string>;
  /** The names and parts of paths that the source has gained. */
  arrived: Set<string>;
  /** The modules that were already gone at the baseline. */
  missing: Set<string>;
  /** If any were, the modules of the source as it is now. */
  modules: Set<string>;
}

const DECLARATION =
  /\b(?:function|class|const|let|var|def|fn|func|struct|enum|trait|type|interface|mod|module)\*? (\w+)|\bexports\.(\w+) =|^[ \t]{0,8}(\w+) ?[=:]|(?<![\w.])(\w+)\([^()\n]{0,200}\)[^(){};\n]{0,80}\{/gm;
const NOT_FOUND =
  /(?:Cannot find module|No module named|Failed to (?:load url|resolve import)|such file --) ['"]?([^\s'"]{1,300})/g;
/** Such a file is imported by its folder's name, as is any file of a Go package. */
const FOLDER_ENTRY = /\/(?:(?:index|__init__|mod)\.\w+|[^/]+\.go)$/;

export const wordsOf = (text: string): string[] => text.match(/\w+/g) ?? [];
const withoutExtension = (file: string): string => file.replace(/\.\w+$/, '');
const pathWords = (file: string): string[] => wordsOf(withoutExtension(file));
export const moduleWords = (file: string): string[] =>
  pathWords(file.replace(FOLDER_ENTRY, '').split('/').at(-1) ?? '');

function declaredOnlyIn(text: string | null, other: string | null): string[] {
  const declared = (code: string | null) =>
    Array.from((code ?? '').matchAll(DECLARATION), (match) => match.slice(1).join(''));
  const known = new Set(declared(other));
  return declared(text).filter((name) => !known.has(name));
}

/** The files in a folder that git does not ignore. */
export function listFiles(dir: string): string[] {
  const known = splitNul(git(dir, ['ls-files', '-z', '--cached', '--others', '--exclude-standard']));
  return known.filter((file) => fs.existsSync(path.join(dir, file)));
}

/** The words in the names of the modules that a check could not find. */
export function missingModules(output: string): string[] {
  return [...output.matchAll(NOT_FOUND)].flatMap(([, name = '']) =>
    name.includes('/') ? moduleWords(name) : wordsOf(name).slice(-1),
  );
}

function listModules(top: string): string[] {
  return listFiles(top)
    .filter((file) => isSourceFile(file) && roleByPath(file) === 'source')
    .flatMap(moduleWords);
}

export function readDepartures(
  edits: Edit[],
  { tree, baselineDigest = '' }: Pick<Inspection, 'tree' | 'baselineDigest'>,
): Departures {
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
