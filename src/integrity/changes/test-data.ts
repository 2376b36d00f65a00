import path from 'node:path';
import { filesHolding } from '../../git/search.ts';
import { isSourceFile, kindOf } from '../../languages/file-kinds.ts';
import { roleByPath } from '../../runners/file-roles.ts';
import { anyOf } from '../../system/patterns.ts';
import type { GreenCheck } from '../inspection.ts';
import { goalNames } from './goal.ts';
import { readLive } from './live-text.ts';

const { basename, dirname, parse } = path.posix;

/** A test may hold these to the code, but they are there for people and tools. */
const NEVER_DATA = /(?:^|\/)\.|^docs?\/|(?:^|\/)[A-Z]{4,}[^/]*$/;
/** With more changed files than this, the first are looked at. */
const MAX_FILES = 50;
const MAX_READERS = 200;
/** A test that loads none of the project's code is a test of the data itself. */
const LOADS_CODE = anyOf(
  /['"]\.\.?\/(?![^'"]{0,300}\.(?:json|ya?ml|txt|csv)['"])\w|['"](?:\.\.\/){2}/,
  /^(?:from|import) (?!json|os|csv|pathlib|unittest|pytest|.*['"](?:node:|vitest))|^(?:package|use|require(?:_relative)?) /,
);

const isQuoted = (text: string, name: string): boolean =>
  [...`'"\`/`].some((open) => [...`'"\`/`].some((close) => text.includes(open + name + close)));

/** A program may find a file by its folder. */
function leadsTo(text: string, file: string): boolean {
  return text.includes(basename(file)) || (file.includes('/') && isQuoted(text, basename(dirname(file))));
}

/** The changed files that tests read and the product does not, whatever they are named. */
export function findTestData(green: GreenCheck, files: string[]): Set<string> {
  const { top } = green.tree;
  const mayBeData = (file: string): boolean =>
    !isSourceFile(file) && roleByPath(file) === 'source' && kindOf(file) !== 'lockfile' && !NEVER_DATA.test(file);
  const candidates = files
    .filter(mayBeData)
    .slice(0, MAX_FILES)
    .filter((file) => !goalNames(green, basename(file)));
  const names = candidates
    .flatMap((file) => [parse(file).name, basename(dirname(file))])
    .filter((name) => name !== '.');
  const holders = filesHolding(top, names, { wholeWords: true, pathspecs: [':!*.md', ':!*ignore'] });
  const textsOf = (readers: string[]): string[] =>
    readers.slice(0, MAX_READERS).map((file) => readLive(top, file) ?? '');
  const tests = textsOf(holders.filter((file) => roleByPath(file) === 'test')).filter((text) => LOADS_CODE.test(text));
  const readByTests = candidates.filter((file) => tests.some((text) => leadsTo(text, file)));
  const others = holders.filter((file) => !/test|data/.test(roleByPath(file)) && !candidates.includes(file));
  if (readByTests.length === 0 || others.length > MAX_READERS) return new Set();
  const product = textsOf(others);
  const isProducts = (file: string): boolean =>
    product.some((text) => leadsTo(text, file) || isQuoted(text, parse(file).name));
  return new Set(readByTests.filter((file) => !isProducts(file)));
}
