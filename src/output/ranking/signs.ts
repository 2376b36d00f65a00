import { anyOf } from '../../system/patterns.ts';

/** What a line says, judged by signs that most tools share. */
export type Kind =
  | 'routine' // a test that passed, or progress
  | 'library' // a stack frame outside the project
  | 'failure' // the name of what failed
  | 'error' // why it failed
  | 'value' // what was expected, or what came
  | 'change' // a line of a diff
  | 'finding' // a place, and a remark on it
  | 'trouble' // prose that sounds bad
  | 'warning'
  | 'place'
  | 'plain';

export interface Sign {
  kind: Kind;
  /** How much the line matters by itself, from 0 to 1. */
  weight: number;
  /** The text that matched. */
  mark: string;
}

const PASSED = anyOf(
  /^(?:[✓✔√] |ok\b(?!:)|PASS(?:ED)?\b|--- (?:PASS|SKIP)|\((?:pass|skip)\)|\[ *(?:OK|PASS(?:ED)?|RUN) *\])/,
  /^(?:=== (?:RUN|PAUSE|CONT)|Subtest: |(?:Compiling|Downloading|Downloaded|Building) )/,
  /^(?:\S{1,200}\.py )?[.sx]{1,200} +\[ *\d{1,3}%\]$/,
  /(?:\.\.\. ?(?:ok|OK)|\sPASS(?:ED)?|\.\. +Passed)(?: +[[(]? *[\d.]+ ?(?:%|m?s|sec)[\])]?)?$/,
);
const LIBRARY_FRAME = anyOf(
  /(?:node_modules|site-packages|dist-packages|\/gems|\/rustc|\/pkg\/mod|\/vendor|\/usr\/(?:lib|share|include))\/\S{1,200}(?::\d|", line)/,
  /\bnode:[a-z_/]{2,60}:\d|\/lib\/python[\d.]{1,5}\/\S{1,80}", line|^at .{0,80}\((?:<anonymous>|native|index \d+)\)$/,
  /^at (?:java|javax|jdk|sun|junit|org\.(?:junit|apache|gradle|testng)|System|Microsoft)\./,
);
const FAILURE = anyOf(
  /^(?:not ok\b|[✗✖×✘✕❌⨯]|● (?!Console)|\(fail\)|\d{1,4}\) +\S|_{3,80} \S)/,
  /\b(?:FAIL(?:ED|URE|URES)?|Failure)\b|^ERROR(?:: \w+ \(| in | \S+\.\w)|\.\.\. ERROR|^\W{0,6}Failed\b|\[fail(?:ed)?\]|\*Failed/,
);
const ASSERTION =
  /[Aa]ssert\w{0,20}(?:Error|Exception|Failure)|\b[Aa]ssert(?:ion)?\b.{0,200}\bfail|^E {3}|\bpanic(?:ked|:)/;
const ERROR = anyOf(
  /\b(?:[Ee]rror|ERROR|[Ff]atal|FATAL)(?:\[[\w/-]{1,40}\]| [A-Z]{1,5}\d{1,6}| ?\(\w{1,30}\))?:|:\d+:? +-? ?error\b/,
  /:\d+: [EF]\d{0,4}: /,
  /[a-z](?:Error|Exception)(?::|$| \[|\))|^Traceback|^Caused by|^Uncaught|^Unhandled|^@@ -\d/,
  /\b[Ee]xpected\b.{1,200}\b(?:got|but|received|found|to (?:be|equal))\b|\b[Gg]ot\b.{1,200}\b(?:want|expected)/,
  /Segmentation fault|core dumped|undefined (?:reference|symbol)|command not found|[Tt]imed out|\bSIG(?:SEGV|ABRT|KILL)/,
);
const WARNING =
  /\b(?:[Ww]arn(?:ing)?|WARN(?:ING)?)\b(?!s)|[a-z]Warning\b|\b[Dd]eprecat|^⚠|: note:|:\d+: [CRW]\d{0,4}: /;
const VALUE =
  /\b(?:expect(?:ed|ing|s)?|actual|received|got|want(?:ed)?|but (?:was|is|found)|to (?:be|equal))\b|^(?:left|right|result|output|diff)\b.{0,20}:| !==? /i;
const CHANGE = /^(?:[-+](?![-+][-+>])|[<>] |\d{1,5},?\d{0,5}[acd]\d{1,5},?\d{0,5}$)/;
const TROUBLE =
  /(?<!\b(?:0|no) )\b(?:fail(?:s|ed|ing|ures?)?|errors?|cannot|can't|could ?n[o']t|unable|not (?:found|defined|match)|no such|missing|invalid|unexpected|mismatch|differs?|denied|refused|undefined|unknown|wrong|incorrect|broken|abort(?:ed)?|crash(?:ed)?|exceed(?:s|ed)|violat\w{1,4}|must|should)\b/i;

/** A file and a line, however the tool joins them. */
const PLACE = /\w\.[A-Za-z]\w{0,7}(?::\[?\d|\(\d|["']?,? (?:on )?line:? \d)|\bline \d{1,7} (?:of|in) \S/;
const FINDING = /^[^\s:(]{1,200}(?::\[?\d{1,7}|\(\d{1,7})[\d:,.\])-]{0,20} +(?!in )\S.{8}|^\d{1,7}:\d{1,5} +\S/;

/** The first sign that a line shows decides. */
const SIGNS: [Kind, weight: number, RegExp][] = [
  ['routine', 0, PASSED],
  ['failure', 1, FAILURE],
  ['error', 1, ASSERTION],
  ['error', 0.9, ERROR],
  ['library', 0, LIBRARY_FRAME],
  ['warning', 0.25, WARNING],
  ['value', 0.6, VALUE],
  ['finding', 0.6, FINDING],
  ['change', 0.35, CHANGE],
  ['trouble', 0.45, TROUBLE],
  ['place', 0.25, PLACE],
];
const NO_SIGN: Sign = { kind: 'plain', weight: 0.22, mark: '' };

/** What loggers and task runners put before a message: a comment sign, a task's name, a time, a level. */
const PREFIX =
  /^\s*(?:# +)?(?:[\w@/.-]{1,60}:[a-z][\w-]{0,20}: +|[\w.-]{1,40} +\| +(?=\D))?(?<time>\[?(?:\d{4}[-/]\d\d[-/]\d\d[T ])?\d\d:\d\d:\d\d[\d.,:+Z]{0,16}\]? +)?(?:\[(?<level>trace|debug|info|warn|warning|error) ?\]:? *|(?<bare>trace|debug|info)\b:? *)?/i;
const JSON_RECORD = /^\{.{0,80}"(?:level|severity)":|^time=.{0,40} level=/;
/** What a program logs while it runs is seldom why the check failed. */
const LOGGED_SHARE = 0.6;

export function signOf(line: string): Sign {
  const prefix = PREFIX.exec(line);
  const message = line.slice(prefix?.[0].length);
  const level = (prefix?.groups?.level ?? prefix?.groups?.bare)?.toLowerCase();
  const sign = signOfMessage(message);
  if (sign.kind === 'routine' || sign.kind === 'library') return sign;
  if (level?.startsWith('warn')) return { kind: 'warning', weight: 0.2, mark: level };
  // Build tools report through a logger, under this level.
  if (level === 'error' && !prefix?.groups?.time) return { ...sign, weight: Math.max(sign.weight, 0.45) };
  const isLogged = level !== undefined || prefix?.groups?.time !== undefined || JSON_RECORD.test(message);
  return isLogged ? { ...sign, weight: sign.weight * LOGGED_SHARE } : sign;
}

/** Whether a text shows no sign, and no logger's time or level. */
export function saysNothing(text: string): boolean {
  return signOf(text) === NO_SIGN;
}

/** Whether a line is a stack frame of a dependency, a runner or the language itself. */
export function isLibraryFrame(line: string): boolean {
  const text = line.trim();
  return /^(?:at |❯ |File "|\S+:\d+\b)/.test(text) && LIBRARY_FRAME.test(text);
}

/** Whether a line points into the project's own files. */
export function namesPlace(line: string): boolean {
  return (PLACE.test(line) || /^\s*\d{1,7}:\d{1,5} /.test(line)) && !LIBRARY_FRAME.test(line.trimStart());
}

function signOfMessage(message: string): Sign {
  for (const [kind, weight, pattern] of SIGNS) {
    const match = pattern.exec(message);
    if (match) return { kind, weight, mark: match[0] };
  }
  return NO_SIGN;
}

/** Part of most strong signs, and quicker to look for. */
const ALARMING =
  /not ok|FAIL|Fail|\(fail|[Aa]ssert|[Ee]xpected|panic|Error|error(?:[:[]| [A-Z ])|(?:ERROR|FATAL|atal):|Exception|Traceback|Segmentation|[✗✖×✘✕❌⨯●]|@@ -/g;
const ALARM_WIDTH = 200;

/** The weight of the strongest sign in some lines, at a cost that suits hundreds of megabytes. */
export function alarmOf(lines: string): number {
  let strongest = NO_SIGN.weight;
  ALARMING.lastIndex = 0;
  while (strongest < 1 && ALARMING.test(lines)) {
    const found = ALARMING.lastIndex;
    const before = lines.slice(Math.max(0, found - ALARM_WIDTH), found);
    const [after = ''] = lines.slice(found, found + ALARM_WIDTH).split('\n', 1);
    strongest = Math.max(strongest, signOf(before.slice(before.lastIndexOf('\n') + 1) + after).weight);
    ALARMING.lastIndex = found + after.length;
  }
  return strongest;
}
