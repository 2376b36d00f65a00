import { XMLParser } from 'fast-xml-parser';
import type { TestResult } from '../test-report.ts';

const MESSAGE_CHARS = { detailed: 4000, brief: 200 };
/** The parser needs many times the size of what it reads. */
const MAX_CASE_CHARS = 1024 * 1024;
/** It is slow to start, so it is given this much at once. */
const BATCH_CHARS = 32 * 1024;
/** The tags that give a file its structure, and the passages in which such a tag is only text. */
const MARKUP =
  /<!\[CDATA\[[\s\S]*?(?:\]\]>|$)|<!--[\s\S]*?(?:-->|$)|<(\/?)(testsuites?|testcase|system-out|system-err)(?=[\s/>])((?:"[^"<]*"|'[^'<]*'|[^<>"']+(?=[>"']))*)>/g;
const DECLARES_FAILURES = /\s(?:failures|errors)\s*=\s*["']0*[1-9]/;
const JAVA_FRAME = /^\s+(?:at [\w$./@<>-]+.*\)|\.\.\. \d+ more)$/;

interface Element {
  '#text'?: string;
  '@name'?: string;
  '@classname'?: string;
  '@file'?: string;
  '@message'?: string;
  failure?: Element[];
  error?: Element[];
  skipped?: Element[];
}

const parser = new XMLParser({
  ignoreAttributes: false,
  attributeNamePrefix: '@',
  alwaysCreateTextNode: true,
  parseTagValue: false,
  trimValues: false,
  // Without this, `&#10;` stays as it is.
  htmlEntities: true,
  processEntities: { enabled: true, maxTotalExpansions: Infinity, maxExpandedLength: Infinity },
  isArray: (_name, _path, _isLeaf, isAttribute) => !isAttribute,
});

export interface JunitFile {
  /** Their files are named as in the XML. */
  tests: TestResult[];
  /** It is not cut short, and every failure that it declares is a test's. */
  isWhole: boolean;
}

/** A part of a string would keep the whole file in memory. */
const detached = (text: string): string => Buffer.from(text).toString();

/** Of a Java stack, only the frames that share the test's first two packages are the project's. */
function messageOf({ '@message': summary = '', '#text': body = '' }: Element, className: string): string {
  const text = body.includes(summary.trim()) ? body : `${summary}\n${body}`;
  const own = className.split('.').slice(0, -1).slice(0, 2).join('.') || className;
  const lines = text.trim().split(/\r?\n/);
  if (!lines.some((line) => /\.(?:java|kt|scala|groovy):\d+\)$/.test(line))) return lines.join('\n');
  return lines.filter((line) => !JAVA_FRAME.test(line) || line.includes(own)).join('\n');
}

function readCase(element: Element, maxChars: number): TestResult {
  const { '@name': title = '', '@classname': className = '', '@file': file = '' } = element;
  const name = className && className !== title ? `${className} > ${title}` : title;
  const test: TestResult = { file: detached(file), name: detached(name), outcome: 'passed' };
  const problems = [...(element.failure ?? []), ...(element.error ?? [])];
  if (element.skipped) test.outcome = 'skipped';
  if (problems.length === 0) return test;
  const whole = problems.map((problem) => messageOf(problem, className)).join('\n');
  // Between words, since half a secret could not be masked.
  const end = whole.length <= maxChars ? whole.length : Math.max(0, whole.lastIndexOf(' ', maxChars));
  return { file: test.file, name: test.name, outcome: 'failed', message: detached(whole.slice(0, end)) };
}

/**
 * Hands `visit` each whole test case, without what the test printed. Returns the tags of the suites, or null if the
 * file is broken or cut short, which the parser would not notice.
 */
function forEachCase(xml: string, visit: (testCase: string) => void): string[] | null {
  const suites: string[] = [];
  const open: string[] = [];
  let [testCase, resumeAt] = ['', 0];
  for (const { 0: tag, 1: closes, 2: name, 3: attributes = '', index } of xml.matchAll(MARKUP)) {
    if (!name) continue;
    if (!closes) open.push(name);
    const hasEnded = Boolean(closes) || attributes.endsWith('/');
    if (hasEnded && open.pop() !== name) return null;
    if (name.startsWith('testsuite')) suites.push(tag);
    else if (name !== 'testcase') {
      if (!closes && open.includes('testcase')) testCase += xml.slice(resumeAt, index);
      resumeAt = index + tag.length;
    } else {
      if (!closes) [testCase, resumeAt] = ['', index];
      if (!hasEnded) continue;
      testCase += xml.slice(resumeAt, index + tag.length);
      if (testCase.length > MAX_CASE_CHARS) return null;
      visit(testCase);
    }
  }
  return suites.length > 0 && open.length === 0 ? suites : null;
}

/** Only the first `detailed` failures keep a long message. */
export function parseJunit(xml: string, detailed = Infinity): JunitFile {
  const tests: TestResult[] = [];
  let failures = 0;
  let batch = '';
  function readBatch(): void {
    for (const element of parser.parse(batch).testcase ?? []) {
      const test = readCase(element, failures < detailed ? MESSAGE_CHARS.detailed : MESSAGE_CHARS.brief);
      if (test.outcome === 'failed') failures++;
      tests.push(test);
    }
    batch = '';
  }
  const suites = forEachCase(xml, (testCase) => {
    batch += testCase;
    if (batch.length >= BATCH_CHARS) readBatch();
  });
  readBatch();
  return { tests, isWhole: suites !== null && (failures > 0 || !suites.some((tag) => DECLARES_FAILURES.test(tag))) };
}
