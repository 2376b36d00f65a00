import path from 'node:path';
import { anyOf } from '../../system/patterns.ts';
import { captures, HASH_COMMENT, QUOTED, REGEX_LITERAL } from '../common-patterns.ts';
import type { Language } from '../language.ts';

export const ruby: Language = {
  sources: /\.rb$/,
  otherFiles: /Rakefile$/,
  testFiles: /(?:^test_.*|_test|_spec)\.rb$/,
  comment: HASH_COMMENT,
  string: anyOf(QUOTED, REGEX_LITERAL),
  test: /(?<=^[ \t]{0,40})(?:def test_|(?:[xf]?it|specify|test|scenario)[ (](?=["'{]|do\b))/,
  suite: /(?<=^[ \t]{0,40})(?:class \w|(?:RSpec\.)?[xf]?(?:describe|context)\b)/,
  assertion: /\b(?:assert|refute)\w{0,40}|\b(?:expect ?[({]|is_expected\b)|\.(?:must|wont|should)\w{0,40}/,
  fails: /\b(?:raise|flunk|expect_any_instance_of|it_behaves_like|verify\w{0,40})\b|\.expects?\b/,
  declaration: /(?<=\bdef (?:self\.)?)(?!self\.)\w{1,80}/,
  handler: /(?<=^[ \t]{0,40})rescue\b/,
  dropsError: /\S rescue nil\b/,
  unimplemented: /\braise NotImplementedError\b/,
  equalsAnything: /\bdef (?:==|eql\?) ?\([^()]{0,40}\)[\s;=]{1,80}true\b/,
  readsStack: /(?<![\w.:@])caller(?:_locations)?\b/,
  mocks: /\ballow\([^()]{1,80}\)\.to receive\b|\.stubs?[( ]|\.define_singleton_method\b/,
  skip: /(?<=^[ \t]{0,40})(?:skip|pending|xit|xdescribe|xcontext)\b(?! ?[=.])|(?<=["'], )(?::skip\b|skip: )/,
  outrightSkip: /^x(?:it|describe)$/,
  focus: /(?<=^[ \t]{0,40})f(?:it|describe|context) |(?<=["'], )(?::focus\b|focus: true)/,
  overridesExitCode: [/\bat_exit/, / ?(?:\{|do)\s{1,20}exit!?[ (](?:0|true)/],
  extent: 'indent',
  opensBlock: 'then',
  imports: /\brequire(?:_relative)?\b.*/,
  resolver: (index) => (file, imports) =>
    captures(imports.join('\n'), /require\w*[ (]['"]([^'"\n]{1,300})/g).flatMap((name) => [
      ...index.at(index.stemOf(path.posix.join(file, '..', name))),
      ...index.endingIn(`lib/${name}`),
    ]),
};
