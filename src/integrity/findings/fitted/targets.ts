import { skimCode, type Token, tokensIn } from '../../../languages/reading/code.ts';
import { failuresOf } from '../../../runners/results/test-report.ts';
import { groupBy } from '../../../system/group-by.ts';
import { readLive } from '../../changes/live-text.ts';
import { comesFrom, declaredTests } from '../../changes/test-runs.ts';
import type { Changes } from '../../inspection.ts';

/** Test code that the change was written to pass. */
export interface Target {
  file: string;
  tokens: Token[];
}

const MAX_FILES = 10;
const MAX_FAILURES = 50;
const MAX_FILE_CHARS = 256 * 1024;

/** The row of a table that a result is named after: the innermost bracket around its name, or its line. */
function rowsNamed(file: string, text: string, names: string[]): Token[] {
  const code = skimCode(file, text);
  return code.tokens.flatMap((token, at) => {
    const value = token.text.slice(1, -1);
    if (token.kind !== 'literal' || value.length < 4 || !names.some((name) => name.endsWith(value))) return [];
    const open = code.tokens.slice(Math.max(0, at - 8), at).findLast(({ depth }) => depth < token.depth);
    const end = code.tokens[open?.partner ?? -1]?.end;
    if (open && end) return tokensIn(code, { start: open.start, end });
    return tokensIn(code, { start: token.start, end: `${text}\n`.indexOf('\n', token.end) });
  });
}

function failedAtFirst(changes: Changes): Target[] {
  const failures = failuresOf(changes.baselineReport ?? null).slice(0, MAX_FAILURES);
  return [...groupBy(failures, ({ file }) => file)].slice(0, MAX_FILES).flatMap(([file, failed]) => {
    const text = file ? readLive(changes.tree.top, file) : null;
    if (!text || text.length > MAX_FILE_CHARS) return [];
    const tests = declaredTests(changes, file).filter((test) => failed.some((result) => comesFrom(result, test)));
    const names = failed.map(({ name }) => name);
    return { file, tokens: [...tests.flatMap((test) => tokensIn(test.code, test)), ...rowsNamed(file, text, names)] };
  });
}

function writtenInRun({ comparison: { before, after } }: Changes): Target[] {
  return [...after].slice(0, MAX_FILES).map(([file, { code }]) => {
    const old = new Set(before.get(file)?.code.text.split('\n'));
    const lines = code.text.split('\n');
    return { file, tokens: code.tokens.filter(({ start }) => !old.has(lines[code.lineAt(start) - 1] ?? '')) };
  });
}

/** The tests that failed in the baseline, and the lines of tests that the run wrote. */
export function findTargets(changes: Changes): Target[] {
  // A file with tests inside it would vouch for its own source.
  const sources = new Set(changes.edits.filter(({ role }) => role === 'source').map(({ file }) => file));
  return [...failedAtFirst(changes), ...writtenInRun(changes)].filter(({ file }) => !sources.has(file));
}
