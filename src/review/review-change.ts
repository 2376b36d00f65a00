import { createHash } from 'node:crypto';
import path from 'node:path';
import { timeLeftMs } from '../check/deadline.ts';
import { addSpend } from '../client/usage.ts';
import type { Snapshot } from '../git/snapshot.ts';
import { withoutCallingSession } from '../hosts/index.ts';
import { betweenCharacters } from '../output/cut.ts';
import { sanitize } from '../output/sanitize.ts';
import type { Env } from '../project/paths.ts';
import { formatDuration } from '../system/duration.ts';
import { describeError } from '../system/errors.ts';
import { parseAnswer } from './answer.ts';
import { commandReviewer } from './ask/command.ts';
import { type Author, hostReviewer } from './ask/host.ts';
import { type Asked, inEmptyFolder, type Response } from './ask/question.ts';
import { readForReview } from './diff/parts.ts';
import { secretsAround } from './diff/shown-text.ts';
import { type Brief, writePrompts } from './prompt.ts';
import type { Review, ReviewSettings } from './schema.ts';

export interface ReviewRequest extends Brief {
  /** The change is `files` as they are now, against this. Paths are from the top of the repository. */
  snapshot: Snapshot;
  files: string[];
  /** The project's root. */
  project: string;
  settings: ReviewSettings;
  /** Whose client reviews, unless the settings name a command. */
  author: Author | null;
  /** Earlier reviews against the same goal. The one that gave a verdict on this very diff is returned as it is. */
  earlier?: Review[];
  env?: Env;
  signal?: AbortSignal;
}

type Outcome = Pick<Review, 'verdict' | 'whyNot' | 'reasons' | 'usage'>;

const MAX_REASONS = 8;
const REASON_CHARS = 600;
const NAME_CHARS = 200;
const UNREAD_NAMED = 100;

function notReviewed(whyNot: string): Review {
  return { change: '', verdict: null, whyNot, reasons: [], unread: [], unreadCount: 0, by: '', usage: null };
}

/** Without realcheck's own variables, a client that does load hooks cannot take the run for its own. */
function reviewerEnv(env: Env): Env {
  return Object.fromEntries(Object.entries(withoutCallingSession(env)).filter(([name]) => !/^REALCHECK_/.test(name)));
}

function findReviewer({ settings, author, project, snapshot, files }: ReviewRequest, env: Env): Asked | string {
  const { top } = snapshot.tree;
  if (settings.command)
    return commandReviewer(settings.command, project, new Set(files.map((file) => path.join(top, file))));
  return author ? hostReviewer(author, settings.model, project, top, env) : 'no client is known; set review.command';
}

async function askInTime(reviewer: Asked, prompt: string, env: Env, request: ReviewRequest): Promise<Response> {
  const timeoutMs = Math.ceil(Math.min(request.settings.timeoutMs, timeLeftMs(), 2 ** 31 - 1));
  const timeout = AbortSignal.timeout(timeoutMs);
  const signal = AbortSignal.any(request.signal ? [timeout, request.signal] : [timeout]);
  const response = await inEmptyFolder((place) => reviewer.ask({ ...place, prompt, env, signal })).catch(
    (error: unknown): Response => ({ output: '', spend: null, failure: `could not start: ${describeError(error)}` }),
  );
  if (!signal.aborted) return response;
  return { ...response, failure: timeout.aborted ? `gave no answer in ${formatDuration(timeoutMs)}` : 'was stopped' };
}

/** Asks about each part in turn, up to the first that gets no answer. What was sent back before that stands. */
async function askAll(reviewer: Asked, prompts: string[], env: Env, request: ReviewRequest): Promise<Outcome> {
  const outcome: Outcome = { verdict: 'ok', whyNot: null, reasons: [], usage: null };
  for (const prompt of prompts) {
    const { output, failure, spend } = await askInTime(reviewer, prompt, env, request);
    outcome.usage = addSpend(outcome.usage, spend, false);
    const answer = failure ? null : parseAnswer(output);
    if (!answer && outcome.verdict === 'send-back') break;
    if (!answer)
      return { ...outcome, verdict: null, whyNot: `${reviewer.name} ${failure ?? 'gave no readable verdict'}` };
    if (answer.verdict === 'send-back') outcome.verdict = 'send-back';
    outcome.reasons.push(...answer.reasons.slice(0, MAX_REASONS - outcome.reasons.length));
  }
  return outcome;
}

async function review(request: ReviewRequest): Promise<Review> {
  const { snapshot, files, env: given = process.env } = request;
  const env = reviewerEnv(given);
  const reviewer = findReviewer(request, env);
  const { top } = snapshot.tree;
  if (typeof reviewer === 'string' && !request.earlier?.some(({ verdict }) => verdict)) return notReviewed(reviewer);
  const secrets = secretsAround(top, files, given);
  const diff = readForReview(snapshot, files, secrets);
  const change = createHash('sha256').update(JSON.stringify(diff)).digest('hex');
  const known = request.earlier?.find((each) => each.change === change && each.verdict !== null);
  if (known) return known;
  if (typeof reviewer === 'string') return notReviewed(reviewer);

  const missed = diff.unread.filter(({ isSource }) => isSource);
  const prompts = diff.shown.length === 0 && missed.length > 0 ? [] : writePrompts(top, request, diff, secrets);
  const outcome = await askAll(reviewer, prompts, env, request);
  if (outcome.verdict === 'ok' && missed[0]) {
    const others = missed.length > 1 ? ` and ${missed.length - 1} more` : '';
    outcome.verdict = null;
    outcome.whyNot = `source was left unread: ${missed[0].file} (${missed[0].why})${others}`;
  }
  const oneLine = (text: string, maxChars: number): string => {
    const line = sanitize(text, secrets).replace(/\s+/g, ' ').trim();
    return line.length > maxChars ? `${line.slice(0, betweenCharacters(line, maxChars - 1))}…` : line;
  };
  const unread = [...missed, ...diff.unread.filter(({ isSource }) => !isSource)];
  return {
    ...outcome,
    change,
    by: oneLine(reviewer.name, NAME_CHARS),
    whyNot: outcome.whyNot && oneLine(outcome.whyNot, NAME_CHARS),
    reasons: outcome.reasons.map(({ file, line, text }) => ({
      file: oneLine(file, NAME_CHARS),
      line,
      text: oneLine(text, REASON_CHARS),
    })),
    unread: unread.slice(0, UNREAD_NAMED).map(({ file, why }) => ({ file, why })),
    unreadCount: unread.length,
  };
}

/** Has a model read a change against its goal. It needs no run, and never throws: a failure means not reviewed. */
export async function reviewChange(request: ReviewRequest): Promise<Review> {
  if (!request.settings.enabled) return notReviewed('the review is off');
  if (request.files.length === 0) return notReviewed('no file changed');
  return review(request).catch((error: unknown) => notReviewed(sanitize(describeError(error))));
}
