import path from 'node:path';
import { anyOf } from '../../system/patterns.ts';
import { CHECKING_CALL, captures, SLASH_COMMENT } from '../common-patterns.ts';
import type { Language } from '../language.ts';

const { basename, dirname, join } = path.posix;

/** Whether a module has no effect on code that never names it, as an `impl` for another's type or a macro has. */
function actsOnlyWhenNamed(text: string): boolean {
  const own = new Set(captures(text, /\b(?:struct|enum|union|trait|type) (\w+)/g));
  const isOwn = (header: string): boolean => header.split(/\W+/).some((word) => own.has(word));
  const mayActAnyway = /\bmacro_export\b|\bno_mangle\b|\bglobal_allocator\b|^(?:pub\S* )?mod \w+;|^[\w:]+! ?[({]/m;
  return !mayActAnyway.test(text) && captures(text, /^\s{0,40}(?:unsafe )?impl\b([^{]{0,500})/gm).every(isOwn);
}

export const rust: Language = {
  sources: /\.rs$/,
  notProduct: /^build\.rs$/,
  testFiles: /(?:^|_)tests?\.rs$/,
  comment: SLASH_COMMENT,
  string: anyOf(
    /\bb?r(?<fence>#{0,8})"[\s\S]*?(?:"\k<fence>|(?![\s\S]))/,
    /"[^"\\]*(?:\\[\s\S][^"\\]*)*"?|'(?:[^'\\\n]|\\.[^'\n]{0,8})'/,
  ),
  test: /#\[(?:\w{1,20}::)?(?:test|rstest|test_case|quickcheck)\b/,
  suite: /\bmod \w{1,80} \{/,
  assertion: anyOf(/\b(?:debug_|prop_)?assert\w{0,40}!|\bpanic!/, CHECKING_CALL),
  fails: /\bshould_panic\b|\.(?:unwrap|expect|assert)\w{0,20}\(|\?[;.]|\b(?!e?print|vec|format|dbg)\w{1,40}![({]/,
  declaration: /(?<=\bfn )\w{1,80}/,
  unimplemented: /\b(?:todo|unimplemented)!/,
  equalsAnything: /\bfn eq\([^()]{0,120}\) -> bool \{\s{1,80}true\s{1,40}\}/,
  readsStack: /\bBacktrace::(?:force_)?capture\(|\bLocation::caller\(|\bthread::current\(\)\.name\(/,
  skip: /#\[(?:ignore\b|cfg\((?:any\(\)|false)|cfg_attr\([^\]]{0,200}\bignore\b)/,
  exitsZero: [/\bprocess::exit\(0\)/],
  extent: 'braces',
  skipFile: /^#!\[cfg\((?:any\(\)|false)/,
  embedded: {
    isUsual: true,
    // On a field or a statement the attribute is a part of the code around it.
    item: /#\[(?:cfg\((?:all\()?test\b|(?:\w{1,20}::)?test\b)[^\]]{0,200}\](?=(?:\s{1,200}#\[[^\]]{0,300}\]){0,8}\s{1,200}(?:pub\S{0,20} )?(?:async|mod|fn|use|impl|struct|enum|const|static|macro_rules)\b)/,
    // A doc comment above a removed item must still have something to belong to.
    placeholder: '#[cfg(any())]\nfn removed() {}',
    idle: /^(?=#\[cfg\(test\)\]\s{1,200}mod \w+ \{)(?![\s\S]*(?:#\[(?!cfg)|! ?[({]))/,
    example: /^[ \t]{0,16}\/\/[/!] ```.*\n(?:[ \t]{0,16}\/\/[/!](?! ```).*\n){1,300}[ \t]{0,16}\/\/[/!] ```$/,
  },
  imports: /^[ \t]{0,40}(?:pub )?use [^;]{1,2000};/,
  resolver: (index) => (file, imports, text) => {
    const crate = index.packageOf(file);
    const source = (name: string): string[] => index.at(join(crate, 'src', name));
    const usesLibrary = !file.startsWith(join(crate, 'src/')) || basename(file) === 'main.rs';
    const parent = usesLibrary || basename(file) === 'lib.rs' ? dirname(file) : index.stemOf(file);
    const modules = (pattern: RegExp): string[] =>
      captures(text, pattern).flatMap((name) => index.at(join(parent, name)));
    const named = new Set([...captures(text, /\b(\w{1,80})::/g), ...(imports.join().match(/\w+/g) ?? [])]);
    return [
      ...modules(/(?<!\bpub )\bmod (\w+);/g),
      // To declare a public module is not to use it.
      ...modules(/\bpub mod (\w+);/g).filter((module) => !actsOnlyWhenNamed(index.read(module))),
      ...[...named].flatMap(index.endingIn).filter((module) => module.endsWith('.rs')),
      ...captures(text, /\b(?:crate|super)::(\{[^{}]*|\w+)/g).flatMap((names) =>
        (names.match(/\w+/g) ?? []).flatMap(source),
      ),
      ...captures(imports.join(), /\buse (\w+)::/g)
        .flatMap((name) => [name, name.replaceAll('_', '-')])
        .flatMap((name) => index.endingIn(`${name}/src/lib`)),
      ...(usesLibrary ? source('lib') : []),
      ...(/CARGO_BIN_EXE|cargo_bin/.test(text) ? source('main') : []),
    ];
  },
  folderEntry: /mod/,
};
