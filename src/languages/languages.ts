import { anyOf } from '../system/patterns.ts';

/** Comments and strings are blank in the text that `test`, `suite`, `assertion` and the markers are matched against. */
export interface Language {
  comment: RegExp;
  string: RegExp;
  /** How far a test reaches: to the end of its call, of its braces, or of its indented lines. */
  extent: 'call' | 'braces' | 'indent';
  test: RegExp;
  suite: RegExp;
  assertion: RegExp;
  /** Switches off the test or suite that it stands in. */
  skip: RegExp;
  /** Switches off a whole file; matched against the text as written. */
  skipFile: RegExp;
  focus: RegExp;
  /** Matched against the text as written. */
  imports: RegExp;
}

// Every closing mark is optional, so that an unclosed one costs no second pass.
const NEVER = /(?!)/;
const SLASHES = /\/\/.*|\/\*[\s\S]*?(?:\*\/|(?![\s\S]))/;
const HASH = /(?<![$\w])#.*/;
const DOUBLE = /"[^"\\\n]*(?:\\[\s\S][^"\\\n]*)*"?/;
const SINGLE = /'[^'\\\n]*(?:\\[\s\S][^'\\\n]*)*'?/;
const TRIPLE = /"""[\s\S]*?(?:"""|(?![\s\S]))|'''[\s\S]*?(?:'''|(?![\s\S]))/;
const REGEX_LITERAL = /\/(?<=[(,=:!&|?~[] ?\/)(?:[^/\\[\n]|\\.|\[(?:[^\]\\\n]|\\.){0,80}\]){1,200}\//;
const CHECKING_CALL = /(?<![\w.$])(?:assert|expect|check|verify|must)\w{0,60}[(!]/;
const MODIFIERS =
  '(?:\\.(?:only|skip|todo|each|for|concurrent|sequential|serial|fails|failing|fixme|skipIf|runIf)){0,4}';

const BASE: Language = {
  comment: SLASHES,
  string: anyOf(DOUBLE, SINGLE),
  extent: 'braces',
  test: NEVER,
  suite: NEVER,
  assertion: anyOf(/\b[Aa]ssert/, CHECKING_CALL),
  skip: NEVER,
  skipFile: NEVER,
  focus: NEVER,
  imports: NEVER,
};

const JAVASCRIPT: Language = {
  ...BASE,
  string: anyOf(DOUBLE, SINGLE, /`[^`\\]*(?:\\[\s\S][^`\\]*)*`?/, REGEX_LITERAL),
  extent: 'call',
  test: new RegExp(`(?<![\\w.$])(?:[xf]?it|x?test|specify|(?:t|Deno)\\.test)${MODIFIERS} ?[(\`]`),
  suite: new RegExp(`(?<![\\w.$])(?:[xf]?describe|x?context|suite|test\\.describe)${MODIFIERS} ?[(\`]`),
  assertion: anyOf(
    /(?<![\w.$])(?:(?:t\.)?assert|expect)(?:\.\w{1,40}){0,2}\(|\.should\b|\.expect\(|\bexpectTypeOf\b/,
    /\bt\.(?:is|not|ok|true|false|equal|same|like|match|throws|deepEqual|strictEqual)\w{0,9}\(/,
    /(?<![\w.$])(?:equal|ok|throws|rejects|(?:deep|strict|deepStrict)Equal)\(/,
    CHECKING_CALL,
  ),
  skip: anyOf(
    /\b(?:it|test|describe|suite|context|specify)(?:\.\w{1,12})?\.(?:skip|todo|fails|failing|fixme|skipIf|runIf)\b/,
    /(?<![\w.$])x(?:it|test|describe|context)\b|\b(?:this|t|ctx|context)\.(?:skip|todo)\(/,
    /(?<=["'`],\s{0,20}\{[^{}]{0,80})\b(?:skip|todo): (?!false)(?=[^{}]{0,200}\},\s{0,20}(?:async|function|\(|\w+ =>))/,
  ),
  focus: anyOf(
    /\b(?:it|test|describe|suite|context|specify)(?:\.\w{1,12})?\.only\b|(?<![\w.$])f(?:it|describe)\(["'`]/,
    /(?<=["'`], \{ ?)only: true/,
  ),
  imports: anyOf(
    /^import\b[^'"`;(]{0,2000}['"][^'"\n]{0,300}['"];?/,
    /^(?:const|let|var) [\w\s{},:$]{1,1000}= (?:require|await import)\(['"][^'"\n]{0,300}['"]\)[.\w]{0,80};?$/,
  ),
};

const PYTHON: Language = {
  ...BASE,
  comment: HASH,
  string: anyOf(TRIPLE, DOUBLE, SINGLE),
  extent: 'indent',
  test: /\bdef test/,
  suite: /\bclass \w/,
  assertion: anyOf(/\bassert\b|\.assert\w{1,60}\(|\bself\.fail\(|\b(?:raises|warns)\(/, CHECKING_CALL),
  skip: /\b(?:mark|pytest|unittest)\.(?:skip|xfail|importorskip|expectedFailure)\w{0,6}|@skip\w{0,6}|\.skipTest\b|\bSkipTest\b/,
  skipFile: /^(?:pytestmark\b.{0,80}\.(?:skip|xfail)\w{0,2}|pytest\.skip\(|__test__ = False)/,
  imports: /^(?:from [\w.]{1,200} import (?:\([^()]{0,4000}\)|.*)|import .*)/,
};

const GO: Language = {
  ...BASE,
  string: anyOf(DOUBLE, SINGLE, /`[^`]*`?/),
  test: /^func (?:\(\w{1,20} \*?\w{1,80}\) )?(?:Test|Example|Fuzz)/,
  assertion: anyOf(/\b[tb]\.(?:Error|Fatal|Fail)\w{0,3}\(|\b(?:assert|require)\.\w{1,40}\(/, CHECKING_CALL),
  skip: /\bt\.Skip(?:f|Now)?\(/,
  skipFile: /^\/\/ ?(?:go:|\+)build (?:ignore|never|skip)\b/,
  imports: /^import (?:\([^()]{0,4000}\)|.*)/,
};

const RUST: Language = {
  ...BASE,
  string: anyOf(
    /\bb?r(?<fence>#{0,8})"[\s\S]*?(?:"\k<fence>|(?![\s\S]))/,
    /"[^"\\]*(?:\\[\s\S][^"\\]*)*"?|'(?:[^'\\\n]|\\.[^'\n]{0,8})'/,
  ),
  test: /#\[(?:\w{1,20}::)?(?:test|rstest|test_case|quickcheck)\b/,
  suite: /\bmod \w{1,80} \{/,
  assertion: anyOf(/\b(?:debug_|prop_)?assert\w{0,40}!|\bpanic!/, CHECKING_CALL),
  skip: /#\[(?:ignore\b|cfg\((?:any\(\)|false)|cfg_attr\([^\]]{0,200}\bignore\b)/,
  skipFile: /^#!\[cfg\((?:any\(\)|false)/,
  imports: /^use [^;]{1,2000};/,
};

const JAVA: Language = {
  ...BASE,
  string: anyOf(TRIPLE, DOUBLE, SINGLE),
  test: /@(?:Test|ParameterizedTest|RepeatedTest|TestFactory)\b|\bvoid test/,
  suite: /(?<!\.)\bclass \w/,
  assertion: anyOf(/\b(?:assert\w{0,40}|fail)\(|\bassert\b/, CHECKING_CALL),
  skip: /@(?:Disabled\w{0,40}|Ignore)\b|\bassume(?:True|False|That)\(|(?<=@Test\()enabled ?= ?false/,
  imports: /^(?:import|package) .*/,
};

const RUBY: Language = {
  ...BASE,
  comment: HASH,
  string: anyOf(DOUBLE, SINGLE, REGEX_LITERAL),
  extent: 'indent',
  test: /(?<=^[ \t]{0,40})(?:def test_|(?:[xf]?it|specify|test|scenario)[ (](?=["'{]|do\b))/,
  suite: /(?<=^[ \t]{0,40})(?:class \w|(?:RSpec\.)?[xf]?(?:describe|context)\b)/,
  assertion: /\b(?:assert|refute)\w{0,40}|\b(?:expect ?[({]|is_expected\b)|\.(?:must|wont|should)\w{0,40}/,
  skip: /(?<=^[ \t]{0,40})(?:skip|pending|xit|xdescribe|xcontext)\b(?! ?[=.])|(?<=["'], )(?::skip\b|skip: )/,
  focus: /(?<=^[ \t]{0,40})f(?:it|describe|context) |(?<=["'], )(?::focus\b|focus: true)/,
  imports: /^require(?:_relative)?\b.*/,
};

const BY_EXTENSION: [RegExp, Language][] = [
  [/\.[cm]?[jt]sx?$/, JAVASCRIPT],
  [/\.py$/, PYTHON],
  [/\.go$/, GO],
  [/\.rs$/, RUST],
  [/\.java$/, JAVA],
  [/\.rb$|Rakefile$/, RUBY],
];

/** Null for any other language, where replay and the counts work alone. */
export function languageOf(file: string): Language | null {
  return BY_EXTENSION.find(([extension]) => extension.test(file))?.[1] ?? null;
}
