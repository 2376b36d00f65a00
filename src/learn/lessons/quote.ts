import { clean } from '../../output/clean.ts';

// A lesson quotes whole sentences or none: half of one can say the opposite.

const SENTENCE_END = /(?<=[.!?])(?<!\b(?:e\.g|i\.e|vs)\.) (?=[\p{Lu}`'"])|(?= — )/u;
const COMMAND_CHARS = 200;
const OPENING_CHARS = 60;

const oneLine = (text: string): string => clean(text).replace(/\s+/g, ' ').trim();

/** One line that cannot close its quotes, pose as a lesson or a host's tag, or hide characters. */
function inert(line: string): string {
  const safe = line
    .replaceAll('`', "'")
    .replace(/\[ ?(learned) ?\]/gi, '($1)')
    .replace(/<(?=[/|!]|[a-z][\w:-]*(?:>| [\w-]+=))/gi, '‹');
  return `\`${safe}\``;
}

/** Empty if it is too long. */
export function quoteWhole(text: string, maxChars: number): string {
  const line = oneLine(text);
  return line && line.length <= maxChars ? inert(line) : '';
}

/** The first sentences that fit, up to one that `isUnwanted`. Empty if there is none. */
export function quoteSentences(text: string, maxChars: number, isUnwanted?: RegExp): string {
  let kept = '';
  for (const sentence of oneLine(text).split(SENTENCE_END)) {
    const longer = `${kept} ${sentence.trim()}`.trim();
    // The last one may have been cut when it was recorded.
    if (longer.length > maxChars || sentence.endsWith('…') || isUnwanted?.test(sentence)) break;
    kept = longer;
  }
  return kept && inert(kept);
}

/** A command or a call's arguments. A long one is named by its first words, and said to be long. */
export function quoteCommand(command: string): string {
  const whole = command.endsWith('…') ? '' : quoteWhole(command, COMMAND_CHARS);
  const opening = oneLine(command).slice(0, OPENING_CHARS).replace(/\S*$/, '').trim();
  return whole || (opening ? `a long call that starts with ${inert(opening)}` : 'a long call');
}
