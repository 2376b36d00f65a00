import path from 'node:path';
import { belongsToTests, isSourceFile } from '../languages/test-files.ts';
import { javascriptImports } from './javascript-imports.ts';
import { folderOf, nearestFolder } from './layout.ts';
import { type SourceIndex, stemOf } from './source-index.ts';
import { withoutCommentLines } from './test-cases.ts';

const { join, extname, basename } = path.posix;

type FindImports = (file: string, text: string, index: SourceIndex) => string[];

function captures(text: string, pattern: RegExp): string[] {
  return [...text.matchAll(pattern)].map((match) => match[1] ?? '');
}

function pythonModules(text: string): string[] {
  const namesIn = (list: string): string[] => list.split(',').flatMap((item) => /[\w.]+/.exec(item) ?? []);
  const plain = captures(text, /^[ \t]*import (.*)/gm).flatMap(namesIn);
  const from = [...text.matchAll(/^[ \t]*from ([\w.]+) import ?(\([^()]*\)|.*)/gm)].flatMap(
    ([, base = '', list = '']) => [
      base,
      ...namesIn(list).map((name) => (base.endsWith('.') ? base + name : `${base}.${name}`)),
    ],
  );
  return [...plain, ...from, ...captures(text, /['"]-m['"], ?['"]([\w.]+)/g)];
}

const python: FindImports = (file, text, index) => {
  const found = pythonModules(text).flatMap((name) => {
    const dots = name.search(/[^.]|$/);
    const stem = name.slice(dots).replaceAll('.', '/');
    if (dots > 0) return index.at(stemOf(join(folderOf(file), '../'.repeat(dots - 1), stem)));
    // `import json` does not mean some package's own json.py.
    const startsOutsidePackage = (source: string): boolean =>
      !index.at(stemOf(source).slice(0, -stem.length - 1)).some((parent) => parent.endsWith('/__init__.py'));
    return index.endingIn(stem).filter(startsOutsidePackage);
  });
  // pytest loads the conftest.py beside a test without an import.
  return [...found, ...index.at(join(folderOf(file), 'conftest'))];
};

const rust: FindImports = (file, text, index) => {
  const crate = nearestFolder(index.packages, file);
  const source = (name: string): string[] => index.at(join(crate, 'src', name));
  const usesLibrary = !file.startsWith(join(crate, 'src/')) || basename(file) === 'main.rs';
  const isCrateRoot = usesLibrary || basename(file) === 'lib.rs';
  const parent = isCrateRoot ? folderOf(file) : stemOf(file);
  return [
    ...captures(text, /\bmod (\w+);/g).flatMap((name) => index.at(join(parent, name))),
    ...captures(text, /\b(?:crate|super)::(\{[^{}]*|\w+)/g).flatMap((names) =>
      (names.match(/\w+/g) ?? []).flatMap(source),
    ),
    ...captures(text, /\buse (\w+)::/g)
      .flatMap((name) => [name, name.replaceAll('_', '-')])
      .flatMap((name) => index.endingIn(`${name}/src/lib`)),
    ...(usesLibrary ? source('lib') : []),
    ...(/CARGO_BIN_EXE|cargo_bin/.test(text) ? source('main') : []),
  ];
};

const go: FindImports = (file, text, index) => {
  const root = nearestFolder(index.packages, file);
  const moduleName = /^module (\S+)/m.exec(index.read(join(root, 'go.mod')))?.[1];
  const folders = captures(text, /"([\w./-]{1,300})"$/gm)
    .filter((name) => `${name}/`.startsWith(`${moduleName}/`))
    .map((name) => stemOf(join(root, `.${name.slice(moduleName?.length)}`)));
  return [folderOf(file), ...folders].flatMap(index.inFolder).filter((source) => !belongsToTests(source));
};

const jvm: FindImports = (file, text, index) => [
  ...index.inFolder(folderOf(file).replace(/(^|\/)src\/test\//, '$1src/main/')),
  ...captures(text, /^import (?:static )?([\w.]+)/gm).flatMap((name) => index.endingIn(name.replaceAll('.', '/'))),
];

const ruby: FindImports = (file, text, index) =>
  captures(text, /\brequire(?:_relative)?[ (]['"]([^'"\n]{1,300})/g).flatMap((name) => [
    ...index.at(stemOf(join(folderOf(file), name))),
    ...index.endingIn(`lib/${name}`),
  ]);

/** A test also reaches a program that it starts by name, as in `node calc.js`. */
const mentions: FindImports = (_file, text, index) =>
  (text.match(/[\w./-]+/g) ?? []).filter(isSourceFile).flatMap((word) => {
    const name = word.slice(word.lastIndexOf('./') + 1).replace(/^\//, '');
    const atRoot = index.at(stemOf(name));
    const matches = atRoot.length > 0 ? atRoot : index.endingIn(stemOf(name));
    return matches.length === 1 && matches[0]?.endsWith(name) ? matches : [];
  });

const BY_EXTENSION: Record<string, FindImports> = {
  '.py': python,
  '.rs': rust,
  '.go': go,
  '.java': jvm,
  '.kt': jvm,
  '.rb': ruby,
  '.sh': mentions,
  '.bash': mentions,
};

/** Returns what finds the sources that a file uses. It reads text and runs no parser, so it only approximates. */
export function importFinder(index: SourceIndex): (file: string, text: string) => string[] {
  const javascript = javascriptImports(index);
  return (file, text) => {
    const code = withoutCommentLines(text).replaceAll('\r', '');
    const imported = (BY_EXTENSION[extname(file)] ?? javascript)(file, code, index);
    return [...new Set(belongsToTests(file) ? [...imported, ...mentions(file, code, index)] : imported)];
  };
}
