import { baseName, type Step } from './command.ts';
import { hashOf } from './hash.ts';

/** Equal for two calls that do the same thing in the same folder, so that the success of one clears the other. */
export function attemptOf(
  call: { tool: string; args: string; cwd?: string },
  step: Step | undefined,
  root: string,
): number {
  if (!step) return hashOf(call.args, hashOf(call.tool));
  const place = hashOf(baseName((step.dir === '.' ? undefined : step.dir) ?? call.cwd ?? root));
  const isPlain = step.words[1] !== 'run' && !step.text.startsWith('timeout ');
  return hashOf(isPlain ? step.text : step.text.replace(/^timeout \S+ |(?<=\b(?:npm|pnpm|yarn) )run /g, ''), place);
}
