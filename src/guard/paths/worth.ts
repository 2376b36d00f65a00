import fs from 'node:fs';
import path from 'node:path';
import { entriesOf, orAbsent, statOf } from '../../system/lenient-files.ts';
import { isCodeFile, isSourceFile } from '../rules/names.ts';
import { COMPILED_FILE, LEFTOVER_FILE, PERSONAL_NAME, valuableKind, valuablesInOutput } from '../rules/valuables.ts';
import type { Uncommitted } from './uncommitted.ts';

/** `work` is a person's for want of any sign that a tool made it. `valuable` says so by its own name or its folder's. */
export type Worth = 'output' | 'work' | 'valuable';

const SAMPLED_FILES = 300;
const COMPILED_SHARE = 1 / 3;
const TYPESET_FROM = ['.tex', '.typ', '.md', '.rst', '.adoc', '.qmd', '.Rmd'];

function isCompiled(file: string): boolean {
  const name = path.basename(file);
  if (COMPILED_FILE.test(name) || LEFTOVER_FILE.test(name)) return true;
  if (/\.c(?:pp)?$/.test(name)) return statOf(file.replace(/\.\w+$/, '.pyx')) !== undefined;
  return !name.includes('.') && ((statOf(file)?.mode ?? 0) & 0o100) !== 0;
}

/** A build copies images, JSON and text along with what it compiles, so its folder is judged as a whole. */
export function isBuiltFolder(folder: string): boolean {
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
}

function isTypeset(file: string): boolean {
  return file.endsWith('.pdf') && TYPESET_FROM.some((source) => statOf(file.slice(0, -'.pdf'.length) + source));
}

/** An editor's or sed's copy, beside the file that it was made from. */
function isSpareCopy(file: string): boolean {
  const original = path.basename(file).replace(/(?:\.bak|~)$/, '');
  return original !== path.basename(file) && entriesOf(path.dirname(file)).includes(original);
}

/** `segments` lead from the project's root to `file`, which lies in `entry`. */
export function worthOf(file: string, segments: string[], entry: Uncommitted, isInBuiltFolder: () => boolean): Worth {
  const name = path.basename(file);
  const folders = segments.slice(0, -1);
  const kind = isTypeset(file) ? null : valuableKind(name);
  if (LEFTOVER_FILE.test(name) && (!kind || kind === 'database')) return 'output';
  const keptInOutput = folders.map(valuablesInOutput).findLast(Boolean);
  if (keptInOutput) {
    if (kind && keptInOutput.includes(kind)) return 'valuable';
    // A folder such as src/reports holds source.
    const isNewSource = entry.state === 'untracked' && !valuablesInOutput(folders[0] ?? '') && isCodeFile([name]);
    return isNewSource && !isCompiled(file) && !/gen/i.test(folders.join()) ? 'work' : 'output';
  }
  if (kind) return 'valuable';
  if (isTypeset(file) || isSpareCopy(file)) return 'output';
  if (entry.state === 'unversioned' && isSourceFile(segments)) return 'output';
  const ownNames = segments.slice(-1 - path.relative(entry.file, file).split(path.sep).filter(Boolean).length);
  const isPersonal = PERSONAL_NAME.test((entry.state === 'ignored' ? ownNames : folders)[0] ?? '');
  if (isPersonal) return 'valuable';
  if (entry.state !== 'ignored') return 'work';
  return (file === entry.file ? isCompiled(file) : isInBuiltFolder()) ? 'output' : 'work';
}
