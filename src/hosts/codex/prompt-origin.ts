import type { Env } from '../../project/paths.ts';
import type { HookEvent } from '../event.ts';
import type { PromptOrigin } from '../host.ts';
import { transcriptLines } from '../transcript.ts';

/** A prompt that steers a running turn comes after that turn's own. */
export function promptOrigin({ transcript, turn }: HookEvent, env: Env): PromptOrigin {
  // Hooks have this variable only if the client inherited it from an agent's shell.
  if (env.CODEX_THREAD_ID) return 'agent';
  const opening = `"turn_id":${JSON.stringify(turn)},"item":{"type":"UserMessage"`;
  return transcriptLines(transcript).some((line) => line.includes(opening)) ? 'mid-turn' : 'new-turn';
}
