import { parseJson } from '../../project/formats/stored.ts';
import type { Env } from '../../project/paths.ts';
import { valueAt } from '../../system/parse-data.ts';
import { fieldsOf, type HookEvent, listOf, textOf } from '../event.ts';
import type { PromptOrigin } from '../host.ts';
import { transcriptLines } from '../transcript.ts';

const SCHEDULES = /"name":"(?:CronCreate|ScheduleWakeup)"|"subtype":"scheduled_task_fire"/;

/** The prompts that a row schedules, or says that a schedule has sent. */
function scheduledIn(line: string): unknown[] {
  const row = fieldsOf(parseJson(line));
  const calls = [row, ...listOf(valueAt(row, 'message', 'content'))];
  return [row.prompt, ...calls.map((call) => valueAt(call, 'input', 'prompt'))];
}

/** A scheduled prompt, and one that is typed while the agent works, have the payload of any other. */
export function promptOrigin({ transcript, prompt = '', turn }: HookEvent, env: Env): PromptOrigin {
  const lines = transcriptLines(transcript);
  const scheduled = lines.filter((line) => SCHEDULES.test(line)).flatMap(scheduledIn);
  if (scheduled.some((text) => textOf(text)?.trim() === prompt.trim())) return 'agent';
  // The client gives this variable to the agent's shell, and not to its hooks.
  if (env.CLAUDE_CODE_EXECPATH && env.CLAUDE_CODE_SESSION_ATTENDED === '0') return 'agent';
  const ofTurn = lines.filter((line) => turn && line.includes(`"promptId":${JSON.stringify(turn)}`));
  return ofTurn.some((line) => valueAt(parseJson(line), 'message', 'content') !== prompt) ? 'mid-turn' : 'new-turn';
}
