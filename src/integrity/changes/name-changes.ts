import path from 'node:path';
import { listPresent } from '../../git/list-files.ts';
import type { Tree } from '../../git/tree.ts';
import { isSourceFile } from '../../languages/file-kinds.ts';
import { languageOf } from '../../languages/languages.ts';
import { folderOf } from '../../modules/layout.ts';
import { stemOf } from '../../modules/source-index.ts';
import { roleByPath } from '../../runners/file-roles.ts';
import { anyOf } from '../../system/patterns.ts';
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
/** Go's groups and structs, and enums, declare the first word of each line or item. */
const GROUP = /^(?:const|var) \($([\s\S]{0,20000}?)^\)|\b(?:enum \w+[^{};\n]{0,80}|struct ?)\{([^{}]{0,20000})/gm;
const MEMBER = /(?:^|,)[ \t]*(?!(?:true|false|null|nil)\b)([A-Za-z_]\w*)/gm;
const NOT_FOUND =
  /(?:Cannot find module|No module named|Failed to (?:load url|resolve import)|such file --) ['"]?([^\s'"]{1,300})/g;
const MISSING_NAME = anyOf(
  /(?:fixture|cannot import name|has no attribute|export named|no exported member) '(\w{1,80})'/,
  /\b(\w{1,80})'?\)? is not (?:a function|a constructor|defined)|undefined(?: method|:) [`']?(\w{1,80})/,
);

export const wordsOf = (text: string): string[] => text.match(/\w+/g) ?? [];
const withoutExtension = (file: string): string => file.replace(/\.\w+$/, '');
const pathWords = (file: string): string[] => wordsOf(withoutExtension(file));

/** The words of the name by which a file is imported. */
export function moduleWords(file: string): string[] {
  const bare = withoutExtension(file);
  return wordsOf(path.posix.basename((languageOf(file).importsFolders ? folderOf(file) : stemOf(bare)) || bare));
}

function declaredIn(text: string | null): Set<string> {
  const captured = (from: string, pattern: RegExp): string[] =>
    Array.from(from.matchAll(pattern), (match) => match.slice(1).join(''));
  const groups = captured(text ?? '', GROUP).map((group) => group.replace(/\/\/.*|".*"|'.*'|=.*?(?=,|$)/gm, ''));
  return new Set([...captured(text ?? '', DECLARATION), ...groups.flatMap((group) => captured(group, MEMBER))]);
}

/** The words in the names of the modules that a check could not find. */
export function missingModules(output: string): string[] {
  return [...output.matchAll(NOT_FOUND)].flatMap(([, name = '']) =>
    name.includes('/') ? moduleWords(name) : wordsOf(name).slice(-1),
  );
}

/** The functions, fixtures and other names that a check could not find. */
export function missingNames(output: string): string[] {
  return Array.from(output.matchAll(new RegExp(MISSING_NAME, 'g')), (match) => match.slice(1).join(''));
}

/** Spelled code with a blank for each name that the source has lost or gained. Strings stay as they are. */
export function withoutRenamed(spelling: string, { left, arrived }: NameChanges): string {
  if (left.size === 0) return spelling;
  return spelling.replace(/"[^"]*"|\w+/g, (word) => (left.has(word) || arrived.has(word) ? '_' : word));
}

function listModules(top: string): string[] {
  return listPresent(top)
    .filter((file) => isSourceFile(file) && roleByPath(file) === 'source')
    .flatMap(moduleWords);
}

export function readNameChanges(edits: Edit[], tree: Tree, baselineDigest = ''): NameChanges {
  const [left, vacated, arrived] = [new Set<string>(), new Set<string>(), new Set<string>()];
  for (const { file, before, after } of edits.filter(({ role }) => role === 'source')) {
    const [old, now] = [declaredIn(before), declaredIn(after)];
    for (const name of old) if (!now.has(name)) left.add(name);
    for (const name of now) if (!old.has(name)) arrived.add(name);
    if (before === null) for (const word of pathWords(file)) arrived.add(word);
    if (after === null) for (const word of pathWords(file)) vacated.add(word);
    if (after === null) for (const word of moduleWords(file)) left.add(word);
  }
  const missing = new Set(missingModules(baselineDigest));
  return { left, vacated, arrived, missing, modules: new Set(missing.size > 0 ? listModules(tree.top) : []) };
}
