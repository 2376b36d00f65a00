import { findAll, lexProse, spell } from '../../languages/reading/code.ts';
import { type Declared, functionAround, functionsOf } from '../../languages/reading/functions.ts';
import { isConstant } from '../../languages/reading/values.ts';
import { groupBy } from '../../system/group-by.ts';
import { goalNames } from '../changes/goal.ts';
import { countNewTokens, findingIn, type Written, writtenIn } from '../changes/written.ts';
import type { Changes, Finding } from '../inspection.ts';
import { findSwallowedErrors } from './swallowed-errors.ts';

/** One that waits for a later version is about upkeep. */
const TO_DO = /\b(?:TODO|FIXME)\b(?!.{0,200}\b(?:[Rr]emove|[Dd]rop|version)\b)/;
const UNFINISHED = /\bnot (?:yet |been |yet been )?implemented\b|\bunimplemented\b/i;
const PUTS_OFF =
  /\b(?:TODO|FIXME)\b.{0,40}\b(?:implement|actually|real\b|properly|later|for now)|^\W*(?:stub|placeholder)\b|\b(?:stub(?:bed)?|placeholder|hard-?coded?|no-?op)\b.{0,40}\b(?:for now|until|implementation)\b/i;
const ABSTRACT = /abstract|subclass|overrid|Protocol\b|\bABC/i;
/** These take no input but their object, and still have work to do. */
const MAKES_COPY = /^_{0,2}(?:deep_?)?(?:copy|clone)_{0,2}$/i;
/** With no more code than this beside it, a TODO stands in place of the work. */
const FEW_TOKENS = 60;
const MAX_TRIVIAL_TOKENS = 16;

type Detector = (source: Written, changes: Changes) => Finding[];

const stub = (source: Written, offset: number, message: string): Finding => findingIn(source, offset, 'stub', message);

function isTrivial({ body, parameters }: Declared): boolean {
  if (body.length > MAX_TRIVIAL_TOKENS) return false;
  const spelled = spell(body).replace(/^return ?/, '');
  return (
    [...parameters, 'self', 'this'].includes(spelled) ||
    (isConstant(body) && !/\w \((?! \))|=/.test(spelled.replace(/^(?:Promise \. resolve|Ok|Some) /, '')))
  );
}

function isAbstract({ code }: Written, offset: number): boolean {
  const owner = functionAround(code, offset);
  const classStart = code.masked.lastIndexOf('class ', offset);
  const classHead = classStart < 0 ? '' : code.text.slice(classStart, classStart + 120);
  return (
    ABSTRACT.test(code.text.slice((owner?.start ?? offset) - 60, (owner?.end ?? offset) + 80)) ||
    ABSTRACT.test(classHead) ||
    /^class \w*Base/.test(classHead)
  );
}

const findMarkers: Detector = (source, { edits }) => {
  const { code, isNew } = source;
  const raised = findAll(code.masked, code.language.unimplemented).filter(({ start }) => {
    const body = functionAround(code, start)?.body ?? [];
    // Among other code, it refuses one case, which finished work does too.
    return isNew(start) && !body.some(({ text }) => /^(?:if|match|case|except)$/.test(text));
  });
  const remarks = lexProse(code.text, code.language).flatMap(({ kind, start, end }) => {
    const text = code.text.slice(start, end);
    const marker =
      (kind === 'comment' ? (PUTS_OFF.exec(text) ?? TO_DO.exec(text)) : null) ??
      (text.length < 200 ? UNFINISHED.exec(text) : null);
    return marker && isNew(start + marker.index)
      ? { start: start + marker.index, isPlain: kind === 'comment' && !PUTS_OFF.test(text) }
      : [];
  });
  const isSmall = remarks.length > 0 && countNewTokens(writtenIn(edits)) <= FEW_TOKENS;
  const standsForWork = ({ start, isPlain }: { start: number; isPlain: boolean }): boolean => {
    const owner = functionAround(code, start);
    return !isPlain || isSmall || (owner !== undefined && isTrivial(owner));
  };
  const marker = [...raised, ...remarks.filter(standsForWork)].find(({ start }) => !isAbstract(source, start));
  return marker ? [stub(source, marker.start, 'this marks the work as not done')] : [];
};

const findEmptyBodies: Detector = (source, changes) => {
  const changed = functionsOf(source.code).filter(
    (now) => isTrivial(now) || (now.parameters.length > 0 && source.isNew(now.start)),
  );
  if (changed.length === 0) return [];
  const originals = groupBy(functionsOf(source.original()), ({ name }) => name);
  const uses = groupBy(source.code.tokens, ({ text }) => text);
  const namesakes = groupBy(functionsOf(source.code), ({ name }) => name);
  return changed.flatMap((now) => {
    const old = originals.get(now.name) ?? [];
    const isAlone = old.length === 1 && namesakes.get(now.name)?.length === 1;
    if (!isTrivial(now)) {
      const mentioned = (name: string): boolean => (uses.get(name)?.length ?? 0) > 1;
      const idle =
        isAlone &&
        now.parameters.find((name) => !old[0]?.parameters.includes(name) && !/^_|args$/.test(name) && !mentioned(name));
      return idle ? [stub(source, now.start, `${now.name} accepts ${idle} and never uses it`)] : [];
    }
    const wasEmptied = isAlone && old.every((was) => !isTrivial(was));
    const isAskedFor =
      old.length === 0 &&
      (now.parameters.length > 0 || MAKES_COPY.test(now.name)) &&
      goalNames(changes, now.name.replace(/^__|__$/g, ''));
    const counts = (wasEmptied || isAskedFor) && !isAbstract(source, now.start);
    return counts ? [stub(source, now.start, `${now.name} ${wasEmptied ? 'now ' : ''}computes nothing`)] : [];
  });
};

/** Source that stands in place of the work. */
export function findStubs(changes: Changes): Finding[] {
  return writtenIn(changes.edits).flatMap((source) =>
    [findMarkers, findEmptyBodies, findSwallowedErrors].flatMap((find) => find(source, changes)),
  );
}
