import type { HookEvent } from '../../hosts/event.ts';
import type { HostName } from '../../hosts/index.ts';
import type { Env, Project } from '../../project/paths.ts';
import { isGated } from '../../run/schema.ts';
import { locateRun } from '../../run/store.ts';
import { ABOUT_QUESTION, forgetQuestion, noteQuestion } from './question.ts';
import { isQuestion } from './read-prompt.ts';
import { originOf } from './sender.ts';

/** Notes whether a prompt is a person's question that interrupts the session's run. If so, gives what the model should know. */
export async function hearQuestion(
  project: Project,
  host: HostName,
  event: HookEvent,
  env: Env,
): Promise<string | null> {
  const placed = event.bySubagent ? null : locateRun(project, event.session);
  if (!placed || !isGated(placed.run) || placed.run.origin === 'always') return null;
  forgetQuestion(placed);
  // A question that joins a running turn is answered on the way, and that turn's stop is a claim like any other.
  const interrupts = isQuestion(event.prompt ?? '') && (await originOf(host, event, env)) === 'new-turn';
  if (!interrupts) return null;
  const { followRun } = await import('../follow/follow-work.ts');
  const run = followRun(placed.project, placed.run, { here: project, cwd: event.cwd });
  return noteQuestion({ ...placed, run }) ? ABOUT_QUESTION : null;
}
