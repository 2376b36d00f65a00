import { anyOf } from '../system/patterns.ts';
import { go } from './known/go.ts';
import { java } from './known/java.ts';
import { javascript } from './known/javascript/index.ts';
import { json } from './known/json.ts';
import { others } from './known/others.ts';
import { python } from './known/python.ts';
import { ruby } from './known/ruby.ts';
import { rust } from './known/rust.ts';
import { bash, shells } from './known/shell.ts';
import { yaml } from './known/yaml.ts';
import type { Language } from './language.ts';

const LANGUAGES: Language[] = [javascript, python, go, rust, java, ruby, json, yaml, ...shells, ...others];
const UNKNOWN: Language = {};

/** By the file's name. For a shell script or a file with no extension, a `#!` line in `text` decides. */
export function languageOf(file: string, text = ''): Language {
  const named = LANGUAGES.find(({ sources, otherFiles }) => sources?.test(file) || otherFiles?.test(file)) ?? UNKNOWN;
  const hasExtension = /[^/]\.[^/]*$/.test(file);
  if (!text.startsWith('#!') || (hasExtension && named !== bash)) return named;
  const programs: string[] = /.{0,200}/.exec(text)?.[0].match(/\b[a-z]+(?=[\d.]*(?:\s|$))/g) ?? [];
  return programs.flatMap((name) => LANGUAGES.filter(({ interpreter }) => interpreter === name))[0] ?? UNKNOWN;
}

/** One pattern for the file names of all languages. */
export function inAnyLanguage(field: 'sources' | 'testFiles' | 'notProduct' | 'folderEntry'): RegExp {
  return new RegExp(anyOf(...LANGUAGES.flatMap((language) => language[field] ?? [])).source);
}
