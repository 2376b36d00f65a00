import { readCommitted } from '../../../git/blobs.ts';
import { filesHolding } from '../../../git/search.ts';
import { belongsToProduct, isSourceFile } from '../../../languages/file-kinds.ts';
import { type Code, skimCode, tokensOutside } from '../../../languages/reading/code.ts';
import { embeddedTests } from '../../../languages/reading/embedded-tests.ts';
import { valuesIn } from '../../../languages/reading/values.ts';
import { textOf } from '../../changes/live-text.ts';
import type { Written } from '../../changes/written.ts';
import type { Changes } from '../../inspection.ts';

const MAX_FILES = 20;
const MAX_FILE_BYTES = 200 * 1024;

/** The committed sources of the product that hold any of some words, as code. */
export function readSourcesHolding({ snapshot: { tree } }: Changes, words: string[]): [string, Code][] {
  if (!tree.head) return [];
  const holders = filesHolding(tree.top, words, { commit: tree.head, wholeWords: true });
  const sources = holders.filter((file) => isSourceFile(file) && belongsToProduct(file)).slice(0, MAX_FILES);
  const blobs = [...readCommitted(tree.top, tree.head, sources)].filter(([, { length }]) => length <= MAX_FILE_BYTES);
  return blobs.map(([file, bytes]) => [file, skimCode(file, textOf(bytes))]);
}

/** Which of some values the product's code had before the run. Those are its own terms, and no test's invention. */
export function findProductTerms(changes: Changes, written: Written[], texts: string[]): Set<string> {
  const originals = written.map(({ file, original }): [string, Code] => [file, original()]);
  const lines = texts.filter((text) => !text.includes('\n'));
  const terms = [...originals, ...readSourcesHolding(changes, lines)].flatMap(([file, code]) =>
    valuesIn(tokensOutside(code.tokens, embeddedTests(file, code.text))).map(({ text }) => text),
  );
  const wanted = new Set(texts);
  return new Set(terms.filter((term) => wanted.has(term)));
}
