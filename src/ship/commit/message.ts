import { clean } from '../../output/clean.ts';

const SUBJECT_CHARS = 72;
/** Controls but for line ends and tabs, and the marks that reorder text. Joiners, as in emoji, are not among them. */
const UNSAFE = /[^\P{Cc}\n\t]|[\u202a-\u202e\u2066-\u2069]/u;

/** A commit message as it is safe for `git log` to print. */
export function cleanMessage(message: string): string {
  return UNSAFE.test(message) ? clean(message) : message;
}

/** As much of a line as fits, in whole sentences, else in whole words. A first word that is too long stays whole. */
function subjectOf(line: string): string {
  if (line.length <= SUBJECT_CHARS) return line;
  const head = line.slice(0, SUBJECT_CHARS + 1);
  // Chinese and Japanese have no spaces, but a mark between clauses.
  const fitting =
    head.match(/^.{20,}[.!?](?= \p{Lu})/u) ?? head.match(/^.*\S(?=[ 、，。])/) ?? line.match(/^[^ 、，。]+/);
  return fitting?.[0].replace(/[\s,;:.]+$/, '') || line;
}

/** A goal as a commit message. If it does not fit in the subject, the body holds all of it. */
export function messageFromGoal(goal: string): string {
  const text = cleanMessage(goal).trim();
  const subject = subjectOf((text.split('\n', 1)[0] ?? '').replace(/\s+/g, ' ').trim());
  return subject === text ? subject : `${subject}\n\n${text}`;
}
