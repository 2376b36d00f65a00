import path from 'node:path';
import { groupBy } from '../system/group-by.ts';
import { smallText } from '../system/lenient-files.ts';
import { nameOf, wordsOf } from './nearest-tests.ts';

/** A changed source's two texts. */
export interface Rewrite {
  file: string;
  before: string;
  after: string;
}

const IDENTIFIER = /[A-Za-z_]\w{2,80}/g;
const DECLARED =
  /^\s*(?!(?:if|else|for|while|switch|catch|return|with|try)\b)(?:[\w*]{1,20} ){0,4}#?(\w{3,80}) ?(?:[(<]|= )/;
const LINES_READ = 200;
const TESTS_READ = 1000;
/** How much the function around a changed line says, against a word in it. */
const AROUND_WEIGHT = 3;

/** The lines of `text` that `other` lacks, each with the names of the functions around it. */
function* changedLines(text: string, other: string): Generator<{ line: string; around: string[] }> {
  const key = (lines: string[], at: number): string => `${lines[at - 1]}\n${lines[at]}`;
  const others = new Set(other.split(/\r?\n/).map((_, at, all) => key(all, at)));
  const lines = text.split(/\r?\n/);
  let open: { indent: number; name?: string }[] = [];
  for (const [at, line] of lines.entries()) {
    const indent = line.search(/\S/);
    if (indent < 0) continue;
    // A bracket at a declaration's own indent may only close its parameters.
    if (!/^\s*[)\]]/.test(line)) {
      open = [...open.filter((outer) => outer.indent < indent), { indent, name: DECLARED.exec(line)?.[1] }];
    }
    // With the line before it, even a common line is told from its twins.
    if (!others.has(key(lines, at))) yield { line, around: open.flatMap(({ name }) => name ?? []) };
  }
}

function weighSymbols(rewrites: Rewrite[]): Map<string, number> {
  const weights = new Map<string, number>();
  for (const { before, after } of rewrites) {
    for (const { line, around } of [...changedLines(after, before), ...changedLines(before, after)].slice(
      0,
      LINES_READ,
    )) {
      for (const word of line.match(IDENTIFIER) ?? []) weights.set(word, weights.get(word) ?? 1);
      for (const name of around) weights.set(name, AROUND_WEIGHT);
    }
  }
  return weights;
}

/** Adds to each test's score its share of the terms. The fewer tests have a term, the more it says. */
function addScores(scores: number[], termsOfTests: string[][], weights: Map<string, number>): void {
  const counts = termsOfTests.map((terms) =>
    groupBy(
      terms.filter((term) => weights.has(term)),
      String,
    ),
  );
  for (const [term, weight] of weights) {
    const rarity = Math.log(scores.length / counts.filter((own) => own.has(term)).length);
    for (const [at, own] of counts.entries()) {
      const count = own.get(term)?.length;
      if (count) scores[at] = (scores[at] ?? 0) + weight * rarity * Math.log(1 + count);
    }
  }
}

/**
 * Where imports cannot tell tests apart, as behind one index: the changed tests first, then those that name what the
 * changed lines name.
 */
export function rankByMention(top: string, reaching: string[], changed: string[], rewrites: Rewrite[]): string[] {
  const read = (file: string): string => smallText(path.join(top, file)) ?? '';
  const isChanged = new Set(changed);
  const tests = reaching.filter((file) => !isChanged.has(file)).slice(0, TESTS_READ);
  const symbols = weighSymbols(rewrites);
  const around = [...symbols].flatMap(([name, weight]) => (weight === AROUND_WEIGHT ? wordsOf(name) : []));
  const words = [...around, ...rewrites.flatMap(({ file }) => nameOf(file))];
  const scores = tests.map(() => 0);
  addScores(
    scores,
    tests.map((file) => read(file).match(IDENTIFIER) ?? []),
    symbols,
  );
  addScores(scores, tests.map(nameOf), new Map(words.map((word) => [word, AROUND_WEIGHT])));
  const ranked = tests
    .map((file, at) => ({ file, score: scores[at] ?? 0 }))
    .sort((a, b) => b.score - a.score)
    .map(({ file }) => file);
  return [...reaching.filter((file) => isChanged.has(file)), ...ranked];
}
