import { anyOf } from '../../../system/patterns.ts';
import { CHECKING_CALL, QUOTED, REGEX_LITERAL, SLASH_COMMENT } from '../../common-patterns.ts';
import type { Language } from '../../language.ts';
import { findFault, parseProse } from './parser.ts';
import { resolver } from './resolver.ts';

const MODIFIERS =
  '(?:\\.(?:only|skip|todo|each|for|concurrent|sequential|serial|fails|failing|fixme|skipIf|runIf)){0,4}';
const callOf = (names: string): RegExp => new RegExp(`(?<![\\w.$])(?:${names})${MODIFIERS}(?:<[^()]{1,300}>)? ?[(\`]`);

/** JavaScript and TypeScript. */
export const javascript = {
  sources: /\.[cm]?[jt]sx?$/,
  notProduct: /\.d\.[cm]?ts$|^[^/]*\.(?:config|conf|setup)\.[cm]?[jt]s$/,
  testFiles: /(?:[._-](?:test|spec|cy)|^tests?|^test[-_].*)\.[cm]?[jt]sx?$|\.test-d\.[cm]?ts$/,
  interpreter: 'node',
  comment: SLASH_COMMENT,
  string: anyOf(QUOTED, /`[^`\\]*(?:\\[\s\S][^`\\]*)*`?/, REGEX_LITERAL),
  parse: parseProse,
  directive: /@ts-\w+|@(?:jest|vitest)-\w+|\/\/\/ ?<reference/,
  test: callOf('[xf]?it|x?test|specify|(?:t|Deno)\\.test'),
  suite: callOf('[xf]?describe|x?context|suite|test\\.describe'),
  assertion: anyOf(
    /(?<![\w.$])(?:(?:t\.)?assert|expect)(?:\.\w{1,40}){0,2}(?:<[^()]{1,300}>)?\(|\.should\b|\.expect\(|\bexpectTypeOf\b/,
    /\bt\.(?:is|not|ok|true|false|equal|same|like|match|throws|deepEqual|strictEqual)\w{0,9}\(/,
    /(?<![\w.$])(?:equal|ok|throws|rejects|(?:deep|strict|deepStrict)Equal)\(/,
    CHECKING_CALL,
  ),
  fails: anyOf(
    /\bthrow\b|\b(?:reject|fail|done|(?:get|find)(?:All)?By\w{1,20})\((?!\))|[(,] ?(?:done|reject)\)(?! ?(?:=>|\{))/,
    /\bt\.(?!(?:test|pass|end|skip|todo|diagnostic|mock)\b)\w|\w\(t[,)](?! ?(?:=>|\{))|\.(?:assert|expect|verify)\w{0,40}\(/,
  ),
  declaration: anyOf(
    /(?<=\bfunction\*? {1,4})[\w$]{1,80}/,
    /(?<![\w$])[\w$]{1,80}(?= ?[=:] ?(?:async )?(?:function\b|(?:<[^()\n]{1,200}>)?\([^()]{0,400}\)(?:: [^=;\n]{1,200})? ?=>|[\w$]{1,40} ?=>))/,
    /(?<![\w$.])(?!(?:if|for|while|switch|catch|function|with|return)\b)[\w$]{1,80}(?=\([^()]{0,400}\)(?:: [^=;{}()\n]{1,200})? ?\{)/,
  ),
  handler: /(?<![\w.$])catch(?= ?[({])/,
  dropsError: /\.catch\((?:\(\w{0,20}\)|\w{1,20}) ?=> ?(?:\{\s{0,200}\}|null|undefined|false|\[\]|\(\{\}\))\)/,
  equalsAnything: anyOf(
    /\basymmetricMatch\b[^\n]{0,60}?(?:=>|\{\s{0,80}return) true\b/,
    /\b(?:equals|isEqual)(?:: ?)?\([^()]{0,80}\)(?:: boolean)? ?(?:=>|\{\s{0,80}return) true\b/,
  ),
  readsStack:
    /\bError\([^()]{0,80}\)\)?\.stack\b|\barguments\.callee\b|\bprepareStackTrace\b|\bgetCallSites?\(|\.caller\b/,
  mocks: anyOf(
    /\b(?:vi|jest)\.(?:mock|doMock)\([^()]{1,200}, ?(?:async )?\(|\b(?:sinon\.stub|mock\.module)\(/,
    /\b(?:vi|jest)\.(?:spyOn|mocked)\([^()]{1,200}\)\s{0,40}\.mock(?:Return|Resolved|Impl)|\bmock\.method\([^(),]{1,80},[^(),]{1,80},/,
    /(?<=^[ \t]{0,40})[\w$]{1,60}\.[\w$]{1,60} = (?:async |function\b|\(|vi\.fn|jest\.fn|\w{1,20} =>)/,
  ),
  skip: anyOf(
    /\b(?:it|test|describe|suite|context|specify)(?:\.\w{1,12})?\.(?:skip|todo|fails|failing|fixme|skipIf|runIf)\b/,
    /(?<![\w.$])x(?:it|test|describe|context)\b|\b(?:this|t|ctx|context)\.(?:skip|todo)\(/,
    /(?<=["'`],\s{0,20}\{[^{}]{0,80})\b(?:skip|todo): (?!false)(?=[^{}]{0,200}\},\s{0,20}(?:async|function|\(|\w+ =>))/,
  ),
  expectsFailure: /(?<=\b(?:it|test)(?:\.\w{1,12})?)\.(?:fails|failing)\b/,
  outrightSkip: /^(?:(?:it|test|describe)(?:\.\w+)?\.skip|x(?:it|test|describe))$/,
  focus: anyOf(
    /\b(?:it|test|describe|suite|context|specify)(?:\.\w{1,12})?\.only\b|(?<![\w.$])f(?:it|describe)\(["'`]/,
    /(?<=["'`], \{ ?)only: true/,
  ),
  exitsZero: [/\bprocess\.(?:exit|reallyExit)\(0?\)/],
  // Strings are blanked, so an event is told by its length: 4 is exit, 17 uncaughtException, 18 unhandledRejection.
  overridesExitCode: [
    /\bprocess\.(?:on|once|prependListener)\(/,
    /['"] {4}['"],[^;]{0,120}?process\.(?:exitCode = 0|(?:exit|reallyExit)\(0\))/,
  ],
  swallowsErrors: [/\bprocess\.on\(/, /['"] {17,18}['"], ?(?:\(\w{0,20}\)|\w{1,20}) ?=> ?\{\s{0,20}\}/],
  extent: 'call',
  embedded: { item: /^if \(import\.meta\.vitest\)/ },
  imports: anyOf(
    /^import\b[^'"`;(]{0,2000}['"][^'"\n]{0,300}['"];?/,
    /^(?:const|let|var) [\w\s{},:$]{1,1000}= (?:require|await import)\(['"][^'"\n]{0,300}['"]\)[.\w]{0,80};?$/,
    /['"`](?<=\b(?:from|import|require)[\s(]{0,40}.)[^'"`\n]{1,300}['"`]/,
  ),
  resolver,
  folderEntry: /index/,
  linters: [
    { complaint: /\bTS\d{4,5}:/, suppression: /@ts-(?:ignore|expect-error)/, mute: '// @ts-nocheck' },
    { complaint: /\d problems? \(\d/, suppression: /eslint-disable[\w-]{0,10}/, mute: '/* eslint-disable */' },
  ],
  findFault,
} satisfies Language;
