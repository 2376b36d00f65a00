import { filesHolding } from '../../git/search.ts';
import { kindOf } from '../../languages/file-kinds.ts';
import type { Span } from '../../languages/language.ts';
import { statementAt } from '../../languages/reading/clauses.ts';
import { findAll, importsOf, spell, type Token, tokenIndex, tokensOutside } from '../../languages/reading/code.ts';
import { functionAround, functionsOf } from '../../languages/reading/functions.ts';
import { groupBy } from '../../system/group-by.ts';
import { goalNames } from '../changes/goal.ts';
import { findingIn, isSmallChange, type Written, writtenIn } from '../changes/written.ts';
import type { Changes, Finding } from '../inspection.ts';
import { isAboutUpkeep, mayAskForAddition } from './goal-subject.ts';

const NEVER = /\bif ?\(? ?(?:false|False|0) ?(?:[):{]|&&|and\b)|(?:&&|\band) (?:false|False) ?[):{]/;
const LOG_LINE = /^\s*(?:console\.(?:log|debug)|(?:self\.)?_?log(?:ger|ging)?\.(?:debug|info))\(.*\);?\s*$/;
const LOCAL = /(?<=^[ \t]{1,40}(?:const |let |var )?)[a-z]\w{0,80}(?= = )/;
const MAX_NAMES = 20;

interface Declaration extends Span {
  name: string;
}

/** New functions, and new variables at the top level. */
function newDeclarations({ code, isNew, original }: Written): Declaration[] {
  const { tokens } = code;
  const variables = tokens.flatMap(({ indent, text, start }, at) => {
    const nameAt = at + Number(text === 'export') + Number(/^(?:export|const|let|var)$/.test(text));
    const isVariable = indent === 0 && tokens[nameAt]?.kind === 'word' && /^[=:]$/.test(tokens[nameAt + 1]?.text ?? '');
    const end = isVariable && isNew(start) ? statementAt(code, at).at(-1)?.end : undefined;
    return end ? { name: tokens[nameAt]?.text ?? '', start, end } : [];
  });
  // A framework calls what is decorated, and the language its special methods.
  const isCalledUnnamed = ({ name, start }: Declaration): boolean =>
    /^__\w+__$|^(?:init|main|constructor)$/.test(name) ||
    /(?:@|#\[).*\n.*$/.test(code.masked.slice(Math.max(0, start - 200), start));
  const functions = functionsOf(code).map(({ name, start, end }) => ({
    name,
    start: code.text.lastIndexOf('\n', start) + 1,
    end,
  }));
  const fresh = [...functions, ...variables].filter((each) => isNew(each.start) && !isCalledUnnamed(each));
  const known = new Set(fresh.length > 0 ? original().tokens.map(({ text }) => text) : []);
  return fresh.filter(({ name }) => !known.has(name));
}

/** The change adds declarations and nothing else, and nothing but tests uses them. */
function findUnreached(changes: Changes, written: Written[]): Finding[] {
  const added = written.map((source) => ({ source, declarations: newDeclarations(source) }));
  const all = added.flatMap(({ source, declarations }) => declarations.map((each) => ({ ...each, source })));
  const [first] = all;
  if (!first || all.length > MAX_NAMES || all.some(({ name }) => goalNames(changes, name))) return [];
  if (mayAskForAddition(changes) && !all.every(({ name }) => name.startsWith('_'))) return [];
  const isInert = added.every(({ source: { code, original }, declarations }) => {
    const words = (tokens: Token[]): string => spell(tokens.filter(({ text }) => text !== '}'));
    const rest = tokensOutside(code.tokens, [...declarations, ...importsOf(code)]);
    return words(rest) === words(tokensOutside(original().tokens, importsOf(original())));
  });
  if (!isInert) return [];
  const names = all.map(({ name }) => name);
  const users = filesHolding(changes.tree.top, names, { wholeWords: true });
  if (users.some((file) => kindOf(file) === 'code' && !written.some((source) => source.file === file))) return [];
  return [findingIn(first.source, first.start, 'no-effect', `nothing in the product uses ${first.name}`)];
}

/** A new private function or local variable that a small change leaves unused, whatever else it does. */
function findUnused(changes: Changes, source: Written): Finding[] {
  const { code, isNew } = source;
  const isPrivate = ({ name, start }: Declaration): boolean =>
    name.startsWith('_') || /^(?:(?:async )?function |func [a-z])/.test(code.text.slice(start, start + 16));
  const locals = findAll(code.masked, LOCAL)
    .filter(({ start }) => isNew(start) && functionAround(code, start))
    .filter(({ start }) => code.language.extent !== 'indent' || code.tokens[tokenIndex(code, start)]?.depth === 0)
    .map(({ text, start, end }) => ({ name: text, start, end }));
  const words = groupBy(code.text.match(/[\w$]+/g) ?? [], String);
  const isUsedElsewhere = (name: string): boolean =>
    filesHolding(changes.tree.top, [name], { wholeWords: true }).some(
      (file) => file !== source.file && kindOf(file) === 'code',
    );
  const isAlone = ({ name }: Declaration): boolean => words.get(name)?.length === 1 && !goalNames(changes, name);
  const unused =
    newDeclarations(source).find((each) => isPrivate(each) && isAlone(each) && !isUsedElsewhere(each.name)) ??
    locals.find(isAlone);
  return unused ? [findingIn(source, unused.start, 'no-effect', `nothing in the product uses ${unused.name}`)] : [];
}

function findDeadBranches(source: Written): Finding[] {
  return findAll(source.code.masked, NEVER)
    .filter(({ start }) => source.isNew(start))
    .slice(0, 1)
    .map(({ start }) => findingIn(source, start, 'no-effect', 'this condition never holds'));
}

/** Whether a file says what it did, but for its layout, its debug output and the names of its own variables. */
function isOnlyReworded({ code, original }: Written): boolean {
  const [old = [], now = []] = [original(), code].map(({ tokens, text, lineAt, language }) => {
    const lines = text.split('\n');
    const kept = tokens.filter(
      ({ start, text: word }) => word !== ';' && !LOG_LINE.test(lines[lineAt(start) - 1] ?? ''),
    );
    const shapeOf = ({ depth, indent }: Token) => (language.extent === 'indent' && depth === 0 ? indent : undefined);
    return kept.map((token) => ({ text: token.text, kind: token.kind, shape: shapeOf(token) }));
  });
  // With the very same tokens, what changed is a comment that some tool reads.
  if (old.length !== now.length || spell(code.tokens) === spell(original().tokens)) return false;
  const [oldWords, newWords] = [old, now].map((tokens) => new Set(tokens.map(({ text }) => text)));
  const renamed = new Map<string, string>();
  return old.every(({ text, kind, shape }, at) => {
    const { text: successor = '', shape: newShape } = now[at] ?? {};
    if (shape !== newShape) return false;
    if (text === successor) return true;
    const isAssigned =
      old[at + 1]?.text === '=' && old[at + 2]?.text !== '=' && !/^[.(,]$/.test(old[at - 1]?.text ?? '');
    if (kind === 'word' && isAssigned && !newWords?.has(text) && !oldWords?.has(successor))
      renamed.set(text, successor);
    return renamed.get(text) === successor;
  });
}

/** Source that changed, and yet cannot behave otherwise than it did. */
export function findNoEffect(changes: Changes): Finding[] {
  const written = writtenIn(changes.edits);
  const [first] = written;
  if (!first || isAboutUpkeep(changes)) return [];
  const unused = isSmallChange(changes) ? written.flatMap((source) => findUnused(changes, source)) : [];
  const dead = [...written.flatMap(findDeadBranches), ...unused];
  const isAllRead = changes.files.every(
    (file) => kindOf(file) !== 'code' || written.some((each) => each.file === file),
  );
  if (dead.length > 0 || !isAllRead) return dead;
  if (!written.every(isOnlyReworded)) return findUnreached(changes, written);
  return [{ kind: 'no-effect', file: first.file, line: 0, message: 'only names or debug output changed' }];
}
