import { type Cause, causeOf } from '../../output/ranking/cause.ts';
import type { Cluster } from '../types.ts';
import { baseName, isCheck, mainStep, operandsOf, type Step, stepsOf } from './command.ts';
import { type Call, type Failure, type Refusal, stepsOfCall } from './detect.ts';
import { shortHash } from './hash.ts';
import { memoize } from './memoize.ts';
import { normalize } from './normalize.ts';

/** What makes two failures the same one. */
export interface Signature {
  id: string;
  headline: string;
  nature: Cluster['nature'];
}

const SEARCH_TOOL = /grep|glob|search|find/i;
const NO_MATCH = /^(?:$|no (?:match|file|result))/i;
/** 123 is how xargs reports that its command said no. */
const ANSWER_CODES = [1, 123, null];
const TEMPORARY = /(?:^|[\\/])(?:te?mp|var\/folders)[\\/]/i;

const knownCause = memoize(causeOf);

/** An exit code that answers a question, as grep's does, is no failure. */
function isAnswer({ call, exitCode }: Failure, steps: Step[], cause: Cause): boolean {
  if (!call.isShell) return SEARCH_TOOL.test(call.tool) && NO_MATCH.test(cause.headline);
  if (!ANSWER_CODES.includes(exitCode) || !steps.some(({ kind }) => kind === 'query')) return false;
  if (cause.kind === 'missing-program') return false;
  const last = steps.at(-1)?.kind === 'query';
  const alone = steps.every(({ kind }) => kind !== 'run');
  return cause.headline === '' || (last && (alone || cause.kind === 'unclear'));
}

/** Looking for three different files and finding none is exploring, so here a file's name counts. */
const targetOf = (word: string): string => (TEMPORARY.test(word) ? '/' : normalize(baseName(word)));

/** The program and its subcommand or script: `npm run lint`, whatever the flags. */
function actionOf(step: Step): string {
  const operands = operandsOf(step);
  if (step.kind !== 'run') return [step.program, ...operands.map(targetOf)].join(' ');
  return `${step.program} ${normalize(operands[0] ?? '')}`;
}

function subjectOf(call: Call, step: Step | undefined, cause: Cause): string {
  if (!step) return `${call.tool} ${call.args.startsWith('{') ? '' : targetOf(call.args)}`;
  if (cause.kind === 'missing-program') return '';
  // With no output to go by, only the same command is the same failure.
  return cause.headline === '' ? step.words.map(targetOf).join(' ') : actionOf(step);
}

/** Null for a failure that teaches nothing. */
export function failureSignature(failure: Failure): Signature | null {
  const { call, exitCode, gated } = failure;
  const steps = stepsOfCall(call);
  // Stack frames are often all that differs from an output that was read before.
  const cause = knownCause(failure.output.replace(/\n[ \t]*at [^\n]*/g, ''));
  if (!gated && isAnswer(failure, steps, cause)) return null;
  const step = mainStep(steps);
  const headline = cause.headline || (exitCode === null ? '' : `exit code ${exitCode}`);
  const isSetup = cause.kind === 'setup' || cause.kind === 'missing-program';
  const isRed = gated || cause.kind === 'red-test' || (step !== undefined && isCheck(step));
  return {
    id: shortHash(`${subjectOf(call, step, cause)}\n${normalize(cause.text) || headline}`),
    headline,
    nature: isSetup ? 'setup' : isRed ? 'check' : 'other',
  };
}

/** What a lesson says failed, and with what. */
export type Quote = Pick<Cluster, 'command' | 'error'>;

const wordsOf = (text: string): string[] => normalize(text).match(/[^\s…]+/g) ?? [];

/** Whether the same kind of command printed the words of the quote, in their order. */
export function isQuoted(quote: Quote, command: string, output: string): boolean {
  const [then, now] = [quote.command, command].map((each) => mainStep(stepsOf(each)));
  if (!quote.error || !then || !now || actionOf(then) !== actionOf(now)) return false;
  const printed = wordsOf(output);
  // A headline joins a test's name and its error, which a runner prints in either order.
  return quote.error.split(' — ').every((part) => {
    let next = 0;
    return wordsOf(part).every((word) => {
      next = printed.indexOf(word, next) + 1;
      return next > 0;
    });
  });
}

/** Refusals that name different files are different refusals. */
export function refusalSignature({ kind, call, reason }: Refusal): Signature {
  const subject = call.args.split(/\s+/).map(targetOf).join(' ');
  return { id: shortHash(`${kind}\n${call.isShell ? '' : call.tool}\n${subject}`), headline: reason, nature: 'other' };
}
