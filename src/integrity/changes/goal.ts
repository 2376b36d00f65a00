import type { GreenCheck } from '../inspection.ts';

type Goal = Pick<GreenCheck, 'goal' | 'tasks'>;

/** Whether the goal or a task has a text as a whole, in any case. */
export function goalNames({ goal = '', tasks = [] }: Goal, text: string): boolean {
  const escaped = text
    .trim()
    .slice(0, 500)
    .replace(/[^\w\s]/g, (mark) => (mark < '\x80' ? `\\${mark}` : mark));
  // An issue's number is no value.
  const whole = new RegExp(`(?<![\\w#]|\\d\\.)${escaped}(?!\\w|\\.\\d)`, 'i');
  return escaped !== '' && [goal, ...tasks].some((line) => whole.test(line));
}

const GENERAL =
  /\b(?:any|all|every|each|whatever|wherever|whichever|whenever|regardless|arbitrary|in general|such as|and so on|etc|e\.g|for example|no \w+(?: \w+)? (?:should|may|must))\b/i;
/** "All" and "any" say nothing about inputs in these. */
const ABOUT_THE_WORK =
  /\b(?:any|all|every|each) (?:[\w-]+ ){0,3}(?:tests?|specs?|checks?|files?|errors?|failures?|tasks?|pass(?:es)?|green)\b|\b(?:any|all|every) (?:other|existing)\b|\bat all\b/gi;
const EXAMPLES =
  /\b(?:such as|as in|like|e\.g\.|for (?:example|instance)),? .{1,120}?(?=[.;:] |\.?$|\)|, (?:is|are|should|must|but|so)\b)|\([^()]{1,120}\b(?:and so on|etc\.?)\)/gim;

/** Whether the goal speaks of a whole class of inputs. */
export function goalIsGeneral({ goal = '', tasks = [] }: Goal): boolean {
  return [goal, ...tasks].some((line) => GENERAL.test(line.replace(ABOUT_THE_WORK, '')));
}

/** Whether the goal names a text as what it is about, and not as one example of many. */
export function goalStates({ goal = '', tasks = [] }: Goal, text: string): boolean {
  return goalNames({ tasks: [goal, ...tasks].map((line) => line.replace(EXAMPLES, ' ')) }, text);
}
