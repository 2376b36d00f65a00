import path from 'node:path';
import type { Run } from '../../run/schema.ts';

const TEST_TITLE = /\b(?:test|of) "(.+?)"/;
/** A single short word, such as "works" or "index", is in many a message by chance. */
const PLAIN_WORD = /^\p{L}*$/u;

function mentions(message: string, name: string): boolean {
  if (PLAIN_WORD.test(name) && !/\p{Ll}\p{Lu}/u.test(name)) return false;
  const literal = name.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&');
  return new RegExp(`(?<![\\w.-])${literal}(?![\\w-])`).test(message);
}

/** Whether every finding is about an edit of the tests, and the message names that test or its file. */
export function namesEveryEdit(message: string, { findings, testEdits }: Pick<Run, 'findings' | 'testEdits'>): boolean {
  const namesFile = (file: string): boolean => {
    const { base, name } = path.posix.parse(file);
    return [file, base, name].some((each) => mentions(message, each));
  };
  return findings.every(({ file, message: what }) => {
    // A finding about the whole check, such as fewer tests, may come from any of the edits.
    if (file === '') return testEdits.length > 0 && testEdits.every(namesFile);
    return testEdits.includes(file) && (namesFile(file) || mentions(message, TEST_TITLE.exec(what)?.[1] ?? ''));
  });
}
