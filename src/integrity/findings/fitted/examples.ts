import path from 'node:path';
import { filesHolding } from '../../../git/search.ts';
import { isSourceFile } from '../../../languages/file-kinds.ts';
import { type Code, findAll, importsOf, skimCode, spanAt, tokenIndex } from '../../../languages/reading/code.ts';
import { embeddedTests } from '../../../languages/reading/embedded-tests.ts';
import { type Value, valuesIn } from '../../../languages/reading/values.ts';
import { roleByPath } from '../../../runners/file-roles.ts';
import { groupBy } from '../../../system/group-by.ts';
import { readLive } from '../../changes/live-text.ts';
import type { Written } from '../../changes/written.ts';
import type { Changes } from '../../inspection.ts';

/** The values in a file of tests or of their data, without titles and imports. */
export interface Examples {
  file: string;
  code: Code;
  values: Value[];
  byText: Map<string, Value[]>;
}

const TEST_PLACES = ['test', 'spec', 'fixture', 'cases', 'golden', 'expected'].map((word) => `:(icase)*${word}*`);
const MAX_FILES = 20;
const MAX_READ_CHARS = 768 * 1024;

function readExamples(file: string, text: string, readAs = file): Examples {
  const code = skimCode(readAs, text);
  const { test, suite, extent } = code.language;
  const heads = extent === 'call' ? [test, suite].flatMap((pattern) => findAll(code.masked, pattern)) : [];
  const titles = new Set(heads.flatMap(({ end, text: head }) => (head.includes('.each') ? [] : tokenIndex(code, end))));
  const imports = importsOf(code);
  const values = valuesIn(code.tokens).filter(({ first, start }) => !titles.has(first) && !spanAt(imports, start));
  return { file, code, values, byText: groupBy(values, (value) => value.text) };
}

/** The tests that hold any of some texts, those likeliest to concern the change first. */
export function findExamples(changes: Changes, written: Written[], texts: string[]): Examples[] {
  const { tree, edits, inputs, baselineDigest = '' } = changes;
  const edited = new Set(edits.filter(({ role }) => role === 'test' || role === 'data').map(({ file }) => file));
  const stems = written.map(({ file }) => path.posix.basename(file).replace(/\..*/, ''));
  const nearness = (file: string): number =>
    2 * Number(edited.has(file) || baselineDigest.includes(path.posix.basename(file))) +
    Number(stems.some((stem) => file.includes(stem)));
  const holders = filesHolding(tree.top, texts, { pathspecs: TEST_PLACES });
  const files = [...new Set([...holders, ...edited])]
    .filter((file) => edited.has(file) || /test|data/.test(roleByPath(file)) || inputs.files.has(file))
    .filter((file) => !written.some((source) => source.file === file))
    .map((file) => ({ file, rank: nearness(file) }))
    .sort((a, b) => b.rank - a.rank);

  const examples = written.flatMap(({ file, code }) =>
    embeddedTests(file, code.text).map(({ text }) => readExamples(file, text)),
  );
  let room = MAX_READ_CHARS;
  for (const { file } of files.slice(0, MAX_FILES)) {
    const text = readLive(tree.top, file) ?? '';
    if (text.length > room) continue;
    room -= text.length;
    examples.push(readExamples(file, text, isSourceFile(file) ? file : 'data.json'));
  }
  return examples;
}
