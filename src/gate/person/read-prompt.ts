import { BLOCK_PREFIX } from '../stop/messages.ts';

const VERBS = ['approve', 'reject', 'pause', 'resume', 'cancel'] as const;

/** One of the commands that a person can send as a prompt. */
export interface TypedCommand {
  verb: (typeof VERBS)[number];
  /** Of a run or a ship. */
  id: string | undefined;
}

const COMMAND = new RegExp(
  `^[\`"]?(?:\\S*/)?[Rr]ealcheck +(${VERBS.join('|')})(?: +(?:--run[ =])?(\\w[\\w-]*))?[\`"]?\\.?$`,
);

/** Null unless the command is the whole prompt. It may be in quotes, as copied from a message. */
export function typedCommand(prompt: string): TypedCommand | null {
  const [, verb, id] = COMMAND.exec(prompt.trim()) ?? [];
  return verb ? { verb: verb as TypedCommand['verb'], id } : null;
}

const QUESTION_CHARS = 4000;
const FILLER = /^(?:(?:and|but|so|ok|okay|wait|hey|sorry|now|then|also|just|please|if so|if not|otherwise)\b[\s,:]*)+/;
const ASKS_FOR_WORDS =
  /^(?:(?:can|could|will|would) you (?:please )?)?(?:what|why|how|where|which|who|explain|tell me|show me|remind me|describe|summari[sz]e|give me)\b/;
const ASKS_FOR_WORK =
  /^(?:(?:can|could|will|would) you|continue|go (?:on|ahead)|carry on|keep|proceed|resume|finish|fix|do (?:it|that|so)|make|get|try|use|add|change|implement|remove|update|write)\b/;

/** Whether a prompt wants only an answer. One that also asks for work is no question, nor is what a host sends itself. */
export function isQuestion(prompt: string): boolean {
  if (prompt.length > QUESTION_CHARS || /^\s*</.test(prompt) || prompt.includes(BLOCK_PREFIX)) return false;
  const clauses = prompt
    .toLowerCase()
    .split(/(?<=[.!?;,])\s+|\n| (?:and|then) /)
    .map((clause) => clause.trim().replace(FILLER, ''));
  if (clauses.some((clause) => ASKS_FOR_WORK.test(clause) && !ASKS_FOR_WORDS.test(clause))) return false;
  return clauses.some((clause) => /[?？؟]["')]?$/.test(clause) || ASKS_FOR_WORDS.test(clause));
}
