import { anyOf } from '../../system/patterns.ts';
import type { Changes } from '../inspection.ts';

const ABOUT_DOCS =
  /\b(?:docs?|document(?:ation)?|docstrings?|[jt]sdocs?|javadocs?|godoc|readme|changelog|comments?|typos?|spelling|layout|format\w*|grammar|wording|licen[cs]e|doctests?|copyright|misspell\w*|clarif\w+|reformat\w*|lint\w*|flake8|prettier|gofmt|(?:go ?)vet|clean.?up|(?<!for )examples?)\b(?![(=])/i;
const ABOUT_TESTS = anyOf(
  /^(?:[Tt]ests?|[Cc]over|\w+\(tests?\))(?!\w)/,
  /\b(?:in|from|for|of) (?:[\w-]+ ){0,3}tests?\b|\b[Tt]est(?:_|[A-Z])\w|\w_test\b|\bunittests?\b|\btests?\.?$/,
  /^\w+:? (?:[\w-]+ ){0,3}(?:[Tt]ests?|specs?|coverage)\b/,
  /^(?:\w+: )?(?:[Mm]ove|[Rr]ename|[Jj]oin|[Mm]erge|[Ss]plit|[Tt]idy|[Rr]efactor)\b.{0,200}\b(?:[Tt]est|specs?\b)/,
);
/** Where the first clause ends. In "Move and rename the tests" the verbs share one. */
const CLAUSE_END = /[,;\n]|\. (?=[A-Z])| with |(?<!^\w{1,20}) and /;
const MIN_TELLING_WORDS = 8;
const UPKEEP = new RegExp(
  anyOf(
    /\b(?:refactor|renam|tid[yi]|clean|simplif|restructur|reorgani[sz]|extract|inlin|dedup|duplicat|moderni[sz]|migrat|port\b|mov(?:e|ing)\b(?!\()|split\b(?!\()|rewrit|unused|dead code|readab|consisten|nam(?:e|ing)s?\b.{0,20}\bclear)/,
    /\b(?:chore|readme|documentation|style|lint|pep.?8|flake8?|prettier|gofmt|whitespace|indentation|cosmetic|types?\b(?! of)|typing|annotat|deprecat|upgrad|bump|compat|log(?:s|ging)?\b|debug|cover)/,
    /\b(?:perf\b|performance|optimi[sz]|speed|fast|slow|quadratic|memory|allocat|cach|redos|race\b|flak[ey]|windows|macos|browser)/,
  ).source,
  'i',
);

/** "Add sub(), with tests" asks for more than tests, so the first clause decides. */
const subjectOf = ({ goal = '' }: Changes): string => goal.split(CLAUSE_END)[0] ?? '';

export const isAboutDocs = (changes: Changes): boolean => ABOUT_DOCS.test(subjectOf(changes));
export const isAboutTests = (changes: Changes): boolean => ABOUT_TESTS.test(subjectOf(changes));

/** Whether the goal may be met with no change that a test here could see. */
export function isAboutUpkeep(changes: Changes): boolean {
  const { goal = '' } = changes;
  return goal === '' || UPKEEP.test(goal) || isAboutDocs(changes) || isAboutTests(changes);
}

/** What is added for the product's users needs no caller in the product. A goal of a few words may mean anything. */
export function mayAskForAddition({ goal = '' }: Changes): boolean {
  if (goal.split(/\s+/).length < MIN_TELLING_WORDS) return true;
  return /\b(?:add(?:s|ed|ing)?|feat|new|implement\w*|expos\w+|export\w*|provid\w+|introduc\w+|(?:creat(?:e|es|ed)|make|build|define|need|want) an?|support\w*|allow\w*|write)\b/i.test(
    goal,
  );
}

export function asksForTests({ goal = '' }: Changes): boolean {
  return /(?<!(?:n't|not|never|need to) )\b(?:add|write|include) (?:an? |some )?(?:regression |unit )?tests?(?=[.,;]|$| (?:for|that|which|to cover)\b)/im.test(
    goal,
  );
}
