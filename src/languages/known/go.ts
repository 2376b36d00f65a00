import path from 'node:path';
import { anyOf } from '../../system/patterns.ts';
import { CHECKING_CALL, captures, QUOTED, SLASH_COMMENT } from '../common-patterns.ts';
import type { Language } from '../language.ts';

const { dirname, join } = path.posix;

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
  resolver: (index) => (file, imports) => {
    const root = index.packageOf(file);
    const moduleName = /^module (\S+)/m.exec(index.read(join(root, 'go.mod')))?.[1];
    const folders = captures(imports.join(), /"([\w./-]+)"/g)
      .filter((name) => `${name}/`.startsWith(`${moduleName}/`))
      .map((name) => join(root, `.${name.slice(moduleName?.length)}`));
    return [dirname(file), ...folders].flatMap(index.inFolder).filter((source) => !source.endsWith('_test.go'));
  },
  importsFolders: true,
  toolchain: { programs: ['gofmt'], flags: '-l' },
};
