import path from 'node:path';
import { isTestFile } from '../languages/test-files.ts';

const JAVASCRIPT_CASE =
  /(?<![\w$.])(?:it|test|specify|(?:Deno|t)\.test)(?:\.(?:each|concurrent|serial|only|for))?[ \t]?[(`]/g;
const ANNOTATED_CASE = /@(?:Test|ParameterizedTest)\b|\[(?:Fact|Theory|Test|TestMethod)\]/g;

const CASES: Record<string, RegExp> = {
  '.py': /\bdef test\w*\(/g,
  '.rs': /#\[(?:\w{1,40}::)?(?:test|rstest|test_case)\b/g,
  '.go': /^func (?:Test(?!Main\b)|Fuzz|Example)/gm,
  '.rb': /\b(?:it|test|specify) ?[('"{]|\bdef test_/g,
  '.bats': /@test /g,
  '.java': ANNOTATED_CASE,
  '.kt': ANNOTATED_CASE,
  '.cs': ANNOTATED_CASE,
};

/** A script with no test framework is one test if it has a way to fail. */
const CAN_FAIL = /assert|\bexpect\b|\bthrow\b|\braise\b|\bexit(?:Code)?\b|\bset -e|\bdiff\b|\bgrep\b|^\[\[? |^test /im;
/** A JavaScript file that is named as a test fails if what it loads throws. */
const LOADS_MODULE = /\b(?:require|import|from)[ (]['"]/;
const SWITCHED_OFF = /\b(?:it|test|describe)\.(?:skip|todo)\b|\bx(?:it|test|describe)\(/;
const HELPER = /(?:^|\/)(?:conftest|__init__|(?:\w{1,40}[-_])?helpers?|utils?|support|setup|common)[./]/;

/** Rust keeps unit tests beside the code. */
export function mayHoldTests(file: string): boolean {
  return file.endsWith('.rs') || isTestFile(file);
}

export function withoutCommentLines(text: string): string {
  return text.replace(/^[ \t]*(?:\/\/|#(?![[!])|\/?\* ).*/gm, '');
}

export function countTestCases(file: string, text: string): number {
  if (!mayHoldTests(file)) return 0;
  const code = withoutCommentLines(text);
  const cases = code.match(CASES[path.posix.extname(file)] ?? JAVASCRIPT_CASE)?.length ?? 0;
  if (cases > 0 || file.endsWith('.rs') || HELPER.test(file) || SWITCHED_OFF.test(code)) return cases;
  const isSmokeTest = isTestFile(path.posix.basename(file)) && LOADS_MODULE.test(code);
  return isSmokeTest || CAN_FAIL.test(code) ? 1 : 0;
}
