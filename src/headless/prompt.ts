import { promiseTag } from '../gate/promise.ts';
import type { Run } from '../run/schema.ts';
import { redact } from '../secrets/redact.ts';

export const CONTINUE_PROMPT = 'The session was interrupted. Continue where you left off.';

/** It opens with our own words, so that a client never reads a goal as one of its slash commands. */
export function goalPrompt(run: Run): Promise<string> {
  const paragraphs = [
    'Work on this goal unattended: nobody is there to answer questions.',
    run.goal,
    run.tasks.length > 0 && `Tasks:\n${run.tasks.map((task) => `- ${task}`).join('\n')}`,
    run.check && `The work is done when this exits 0, with no test weakened:\n${run.check.command}`,
    run.promise && `When the goal is met, put ${promiseTag(run.promise)} on a line of its own in your final message.`,
  ];
  return redact(paragraphs.filter(Boolean).join('\n\n'));
}
