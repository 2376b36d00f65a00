import path from 'node:path';
import { anyOf } from '../../system/patterns.ts';
import { CHECKING_CALL, captures, QUOTED, SLASH_COMMENT, TRIPLE_QUOTED } from '../common-patterns.ts';
import type { Language } from '../language.ts';

export const java: Language = {
  sources: /\.java$/,
  testFiles: /(?:\wTests?|[a-z\d]IT)\.java$/,
  comment: SLASH_COMMENT,
  string: anyOf(TRIPLE_QUOTED, QUOTED),
  test: /@(?:Test|ParameterizedTest|RepeatedTest|TestFactory)\b|\bvoid test/,
  suite: /(?<!\.)\bclass \w/,
  assertion: anyOf(/\b(?:assert\w{0,40}|fail)\(|\bassert\b/, CHECKING_CALL),
  fails: /\bthrow\b|\bexpected(?:Exceptions)? ?=|\.(?:expect|andExpect|verify|check)\w{0,40}\(/,
  declaration:
    /(?<=[\w>\]] )(?<!\bnew )(?!(?:if|for|while|switch|catch)\b)\w{1,80}(?=\([^()]{0,400}\)(?: throws [\w, .]{1,200})? ?\{)/,
  handler: /\bcatch\b/,
  equalsAnything: /\bboolean equals\([^()]{0,80}\) ?\{\s{1,80}return true;/,
  readsStack: /\.getStackTrace\(|\bStackWalker\b/,
  skip: /@(?:Disabled\w{0,40}|Ignore)\b|\bassume(?:True|False|That)\(|(?<=@Test\()enabled ?= ?false/,
  outrightSkip: /^@(?:Disabled|Ignore)$/,
  exitsZero: [/\bSystem\.exit\(0\)/],
  extent: 'braces',
  typesFirst: true,
  imports: /^(?:import|package) .*/,
  resolver: (index) => (file, imports) => [
    ...index.inFolder(path.posix.dirname(file).replace(/(^|\/)src\/test\//, '$1src/main/')),
    ...captures(imports.join(), /\bimport (?:static )?([\w.]+)/g).flatMap((name) =>
      index.endingIn(name.replaceAll('.', '/')),
    ),
  ],
};
