// Paths are relative, with forward slashes, as git prints them.

import path from 'node:path';
import { inAnyLanguage, languageOf } from './languages.ts';

const SOURCE_EXTENSION = inAnyLanguage('sources');
const TEST_NAME = inAnyLanguage('testFiles');
const TEST_FOLDER = /(?:^|\/)(?:[Tt]ests?|specs?|e2e|__tests__|src\/(?:integrationTest|androidTest))\//;
const SUPPORT_FOLDER = /(?:^|\/)(?:__snapshots__|__mocks__|__fixtures__|testdata)\//;
const DATA_FOLDER = /(?:^|\/)(?:fixtures?|__fixtures__|testdata|__snapshots__|__mocks__)\//;

const BENCHMARK_NAME = /[._-]bench(?:marks?)?\.\w+$|(?:^|\/)src\/jmh\/|(?:^|\/)__bench(?:marks?)?__\//;
const BENCHMARK_PLACE = /(?:^|\/)(?:bench(?:es|marks?)?(?:\/|(?:[_-][^/]*)?\.\w+$))/;
/** Among the sources, something named "benchmark" may be what the product does. */
const PRODUCT_FOLDER = /(?:^|\/)(?:src|lib|app|pkg|internal|cmd)\/(?:.*\/)?bench/;

export function isSourceFile(file: string): boolean {
  return SOURCE_EXTENSION.test(file);
}

/** Code that a runner takes for tests, by its name or its folder. */
export function isTestFile(file: string): boolean {
  if (!isSourceFile(file) || DATA_FOLDER.test(file)) return false;
  return TEST_FOLDER.test(file) || TEST_NAME.test(path.posix.basename(file));
}

export function mayHoldTests(file: string): boolean {
  return isTestFile(file) || languageOf(file).embedded?.isUsual === true;
}

/** A test, or what exists only for tests: fixtures, snapshots, mocks and expected files. */
export function belongsToTests(file: string): boolean {
  if (TEST_FOLDER.test(file) || SUPPORT_FOLDER.test(file)) return true;
  return isTestFile(file) || file.endsWith('.snap') || path.posix.basename(file) === 'conftest.py';
}

function isBenchmark(file: string): boolean {
  return BENCHMARK_NAME.test(file) || (BENCHMARK_PLACE.test(file) && !PRODUCT_FOLDER.test(file));
}

export type FileKind = 'test' | 'benchmark' | 'doc' | 'lockfile' | 'code';

const LOCKFILE =
  /(?:^|\/)(?:package-lock\.json|npm-shrinkwrap\.json|pnpm-lock\.yaml|go\.(?:work\.)?sum|packages\.lock\.json|Package\.resolved)$|\.(?:lockb?|lockfile)$/;
const DOC_EXTENSION = /\.(?:md|mdx|markdown|rst|adoc)$/i;
const DOC_NAME = /(?:^|\/)(?:README|CHANGELOG|CHANGES|HISTORY|NEWS|LICEN[CS]E|COPYING|NOTICE|AUTHORS)(?:\.txt)?$/i;
const DOC_FOLDER = /^docs?\//;

/** `code` is whatever can change how the product behaves, its data and configuration included. */
export function kindOf(file: string): FileKind {
  if (belongsToTests(file)) return 'test';
  if (isBenchmark(file)) return 'benchmark';
  if (LOCKFILE.test(file)) return 'lockfile';
  const isDoc = DOC_EXTENSION.test(file) || DOC_NAME.test(file) || (DOC_FOLDER.test(file) && !isSourceFile(file));
  return isDoc ? 'doc' : 'code';
}

const NOT_PRODUCT_FOLDER = /^(?:\.[^./]|(?:docs?|examples?|vendor|node_modules)\/)/;
const NOT_PRODUCT_SOURCE = inAnyLanguage('notProduct');

export function belongsToProduct(file: string): boolean {
  return (
    !NOT_PRODUCT_FOLDER.test(file) && !NOT_PRODUCT_SOURCE.test(file) && !belongsToTests(file) && !isBenchmark(file)
  );
}
