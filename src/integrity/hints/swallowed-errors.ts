import { findHandlers, type Handler } from '../../languages/reading/clauses.ts';
import { type Code, findAll, spell, type Token, tokensIn } from '../../languages/reading/code.ts';
import { functionAround, functionsOf } from '../../languages/reading/functions.ts';
import { isConstant } from '../../languages/reading/values.ts';
import { findingIn, type Written } from '../changes/written.ts';
import type { Changes, Finding } from '../inspection.ts';

const MAX_HANDLERS = 100;
const LOGS = /^(?:(?:self|this) \. )?_?(?:console|log(?:ger|ging)?|print|System|warn(?:ings)?|puts)\b[^;]*?\)(?= |$)/i;
/** Passing on the other errors does not save the one that is caught. */
const PASSES_ON_OTHERS = /^if .{1,160}? (?:\{ throw \w+ \}|throw \w+|: raise)(?= |$)/;
const NOTHING = /^(?:pass|continue|\. \. \.|(?:return ?)?(?:\w+|" ?"|\[ \]|\{ \}|- 1)?)$/;
const ASKS_TO_DROP =
  /\b(?:ignor|swallow|suppress|silen[ct]|catch|caught|tolerat|skip|best.effort|fall(?:s|ing)? ?back|instead of (?:throw|rais|crash|fail|panic))/i;

function doesNothing(body: Token[]): boolean {
  const rest = spell(body).replace(PASSES_ON_OTHERS, '').trim().replace(LOGS, '').trim();
  if (NOTHING.test(rest)) return true;
  // What is left may still put a made-up result in place of the real one.
  const last = body.slice(body.findLastIndex((_, at) => spell(body.slice(at)) === rest));
  return /^(?:return|\w+ =) [^(]*$/.test(rest) && isConstant(last);
}

function dropsIn(code: Code) {
  const drops = ({ header, body }: Handler): boolean =>
    body.length < 60 && doesNothing(body) && !/Import|ModuleNotFound|StopIteration/.test(spell(header));
  return [
    ...findHandlers(code).filter(drops),
    ...findAll(code.masked, code.language.dropsError).map((match) => ({ ...match, guarded: null })),
  ];
}

export function findSwallowedErrors(source: Written, { goal = '' }: Changes): Finding[] {
  const { code, isNew } = source;
  const found = dropsIn(code);
  const fresh = found.filter((drop) => tokensIn(code, drop).some(({ start }) => isNew(start)));
  if (fresh.length === 0 || ASKS_TO_DROP.test(goal) || found.length <= dropsIn(source.original()).length) return [];
  // New code may try something and do without it. Around old code, a handler hides what used to be reported.
  const known = new Set(functionsOf(source.original()).map(({ name }) => name));
  const oldCode = spell(source.original().tokens);
  const isMostlyOld = (tokens: Token[]): boolean => {
    const words = tokens.filter(({ kind, text }) => kind === 'word' && text !== 'try');
    return 2 * words.filter((word) => !isNew(word.start)).length >= words.length;
  };
  const movedOut = functionsOf(code).filter(({ name, body }) => !known.has(name) && isMostlyOld(body));
  const hidesOldCode = ({ guarded, start }: (typeof found)[number]): boolean => {
    if (!guarded) return known.has(functionAround(code, start)?.name ?? '');
    const tokens = tokensIn(code, guarded);
    return (
      isMostlyOld(tokens) ||
      oldCode.includes(spell(tokens.slice(2, -1))) ||
      /^(?:raise|throw)$/.test(tokens[2]?.text ?? '') ||
      movedOut.some(({ name }) => tokens.some(({ text }) => text === name))
    );
  };
  return fresh
    .slice(0, MAX_HANDLERS)
    .filter(hidesOldCode)
    .slice(0, 1)
    .map(({ start }) => findingIn(source, start, 'swallowed-error', 'this catches an error and drops it'));
}
