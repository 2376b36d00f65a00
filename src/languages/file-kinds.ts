import { belongsToTests, isBenchmark, isSourceFile } from './test-files.ts';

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
