import fs from 'node:fs';
import path from 'node:path';
import { MAKEFILE_NAMES } from '../../shell/tasks/makefile.ts';
import { orAbsent, smallText, statOf } from '../../system/lenient-files.ts';
import { oncePerCommand, type Scope } from '../interpret/scope.ts';
import { COMPILED_FILE, LEFTOVER_FILE } from '../vocabulary/valuables.ts';
import { isWithin, placesOf } from './places.ts';

// Signs on the disk that a tool wrote a file or a folder.

const SAMPLED_FILES = 300;
const COMPILED_SHARE = 1 / 3;
const HEADER_CHARS = 600;
const GENERATED_HEADER = /@generated|do not (?:edit|modify)|auto-?generated|generated (?:by|from|with|automatically)/i;

/** What is made, with the extensions of what it is made from. */
const DERIVED: [RegExp, string[]][] = [
  [/\.(?:pdf|epub|docx)$/, ['.tex', '.typ', '.md', '.rst', '.adoc', '.qmd', '.Rmd']],
  [/\.(?:c|cpp|h|go|py|rs|ts|java)$/, ['.pyx', '.y', '.l', '.proto', '.peg', '.templ', '.ui', '.graphql', '.h.in']],
  [/\.[cm]?js$/, ['.ts', '.tsx', '.coffee']],
];

const BUILD_FILES = ['package.json', 'tsconfig.json', ...MAKEFILE_NAMES, 'justfile', 'mkdocs.yml', 'Doxyfile'];
const CLEANED = /\b(?:rm|rimraf) ([^\n"&;|]+)/g;
const WRITTEN = /(?:\s-o|\b(?:out(?:put)?|dest|site)[-_]?(?:dir(?:ectory)?|file)?)"?[\s:=]+"?([\w./-]+)/gi;

export function isDerived(file: string): boolean {
  const sources = DERIVED.find(([made]) => made.test(file))?.[1] ?? [];
  return sources.some((source) => statOf(file.replace(/\.\w+$/, source)));
}

export function saysGenerated(file: string): boolean {
  return GENERATED_HEADER.test(smallText(file)?.slice(0, HEADER_CHARS) ?? '');
}

export function isCompiled(file: string): boolean {
  const name = path.basename(file);
  if (COMPILED_FILE.test(name) || LEFTOVER_FILE.test(name) || isDerived(file)) return true;
  return !name.includes('.') && ((statOf(file)?.mode ?? 0) & 0o100) !== 0;
}

/** A build copies images, JSON and text along with what it compiles, so its folder is judged as a whole. */
const isBuiltFolder = oncePerCommand((_, folder): boolean => {
  const files: string[] = [];
  const pending = [folder];
  for (const dir of pending) {
    for (const entry of orAbsent(() => fs.readdirSync(dir, { withFileTypes: true })) ?? []) {
      (entry.isDirectory() ? pending : files).push(path.join(dir, entry.name));
    }
    if (files.length + pending.length > SAMPLED_FILES) break;
  }
  const sample = files.slice(0, SAMPLED_FILES);
  return sample.length > 0 && sample.filter(isCompiled).length >= sample.length * COMPILED_SHARE;
});

/** The paths that the project's build files write or clean, as the user left those files. */
const declaredOutputs = oncePerCommand((scope: Scope): string[] => {
  const { root } = placesOf(scope);
  const read = scope.inspection.context.run?.usersText ?? smallText;
  const text = BUILD_FILES.map((name) => read(path.join(root, name)) ?? '').join('\n');
  return [...text.matchAll(CLEANED), ...text.matchAll(WRITTEN)]
    .flatMap(([, names = '']) => names.split(' '))
    .map((name) => path.resolve(root, name))
    .filter((file) => file.startsWith(root + path.sep));
});

/** Whether `file`, which lies in the ignored `folder`, comes from a build. */
export function isBuilt(scope: Scope, folder: string, file: string): boolean {
  return isBuiltFolder(scope, folder) || declaredOutputs(scope).some((output) => isWithin(output, file));
}
