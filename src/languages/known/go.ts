import path from 'node:path';
import { groupBy } from '../../system/group-by.ts';
import { anyOf } from '../../system/patterns.ts';
import { CHECKING_CALL, captures, QUOTED, SLASH_COMMENT } from '../common-patterns.ts';
import type { Language, Resolver, SourceIndex } from '../language.ts';

const { dirname, join } = path.posix;

/** Code that runs although nothing names it. */
const RUNS_UNNAMED = /^func (?:init|main|TestMain)\(|^(?:var |\t)_ =|^import _ |^\t_ "/m;
/** Stands for the name of a file that every user of its package reaches. */
const ANY_NAME = '';

/** A method counts under its type too, since an interface calls it without a name. */
function declaredIn(text: string): string[] {
  const groups = captures(text, /^(?:type|var|const) \(\r?\n((?:(?!\)).*\r?\n)*)/gm).join('');
  const lists = [
    ...captures(text, /^(?:func|type|var|const) (\w+(?:, \w+)*)/gm),
    ...captures(groups, /^\t(\w+(?:, \w+)*)/gm),
    ...captures(text, /^func \((?:\w+ )?\*?(\w+)/gm),
  ];
  const names = lists.flatMap((list) => list.split(', '));
  return names.length === 0 || RUNS_UNNAMED.test(text) ? [ANY_NAME] : names;
}

/** An import names a whole package. Of its files, and of its own package's, a file uses those whose names it mentions. */
function resolver(index: SourceIndex): Resolver {
  const packages = new Map<string, Map<string, { name: string; file: string }[]>>();
  const namesIn = (folder: string) => {
    const files = (): string[] => index.inFolder(folder).filter((file) => file.endsWith('.go'));
    const declared = (file: string) => declaredIn(index.read(file)).map((name) => ({ name, file }));
    const names = packages.get(folder) ?? groupBy(files().flatMap(declared), ({ name }) => name);
    packages.set(folder, names);
    return names;
  };
  return (file, imports, text) => {
    const root = index.packageOf(file);
    const moduleName = /^module (\S+)/m.exec(index.read(join(root, 'go.mod')))?.[1];
    const folders = captures(imports.join(), /"([\w./-]+)"/g)
      .filter((name) => `${name}/`.startsWith(`${moduleName}/`))
      .map((name) => join(root, `.${name.slice(moduleName?.length)}`));
    const words = [ANY_NAME, ...new Set(text.match(/\w+/g))];
    const isVisible = (source: string): boolean =>
      !source.endsWith('_test.go') || (file.endsWith('_test.go') && dirname(source) === dirname(file));
    return [dirname(file), ...folders]
      .map(namesIn)
      .flatMap((names) => words.flatMap((word) => names.get(word) ?? []))
      .map((declared) => declared.file)
      .filter(isVisible);
  };
}

export const go: Language = {
  sources: /\.go$/,
  testFiles: /_test\.go$/,
  comment: SLASH_COMMENT,
  string: anyOf(QUOTED, /`[^`]*`?/),
  directive: /\/\/go:.*|go:build.*|\+build.*|\/\/ (?:Unordered o|O)utput:(?:.*\n[ \t]*\/\/)*.*/,
  test: /^func (?:\(\w{1,20} \*?\w{1,80}\) )?(?:Test(?!Main\b)|Example|Fuzz)/,
  assertion: anyOf(/\b[tb]\.(?:Error|Fatal|Fail)\w{0,3}\(|\b(?:assert|require)\.\w{1,40}\(/, CHECKING_CALL),
  fails:
    /\bpanic\(|[(,]\s{0,40}[tbf](?:,|\s{0,40}\))|\.(?:Assert|Require|Expect|Equal|NoError|Fuzz)\w{0,20}\(|\bExpect\(/,
  declaration: /(?<=^func (?:\([^()\n]{1,120}\) )?)\w{1,80}/,
  dropsError:
    /(?<=^\t{1,20})_ = (?:err\b|recover\(\))|\{ recover\(\) \}|\bif err != nil \{\s{1,200}(?:return (?:[^\n,]{1,40}, )?nil\s{1,40})?\}/,
  equalsAnything: /\) Equals?\([^()]{0,80}\) bool \{\s{1,80}return true\s{1,20}\}/,
  readsStack: /\bruntime\.(?:Callers?|Stack)\(|\bdebug\.Stack\(/,
  skip: /\bt\.Skip(?:f|Now)?\(/,
  exitsZero: [/\bos\.Exit\(0\)/],
  extent: 'braces',
  skipFile: /^\/\/ ?(?:go:|\+)build (?:ignore|never|skip)\b/,
  imports: /^import (?:\([^()]{0,4000}\)|.*)/,
  resolver,
  importsFolders: true,
  toolchain: { programs: ['gofmt'], flags: '-l' },
};
