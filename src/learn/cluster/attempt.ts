import { MINUTE } from '../../system/duration.ts';
import type { Watch } from '../lessons/markers.ts';
import { baseName, type Step, stepsOf } from './command.ts';
import type { Call } from './detect.ts';
import { hashOf } from './hash.ts';
import { memoize } from './memoize.ts';

const placeOf = memoize((dir) => hashOf(baseName(dir)));

type Attempted = Pick<Call, 'tool' | 'args' | 'cwd'>;

/** Equal for two calls that do the same thing in the same folder, so that the success of one clears the other. */
export function attemptOf(call: Attempted, step: Step | undefined, root: string): number {
  if (!step) return hashOf(call.args, hashOf(call.tool));
  const place = placeOf((step.dir === '.' ? undefined : step.dir) ?? call.cwd ?? root);
  const isPlain = step.words[1] !== 'run' && !step.text.startsWith('timeout ');
  return hashOf(isPlain ? step.text : step.text.replace(/^timeout \S+ |(?<=\b(?:npm|pnpm|yarn) )run /g, ''), place);
}

/** Whether a success must be learned from now. Any other waits on the bus for a later hook. */
export function isAwaited(watch: Watch, call: Attempted, root: string): boolean {
  if (Math.abs(Date.now() - watch.at) > MINUTE) return true;
  if (call.cwd === undefined) return watch.attempts.includes(attemptOf(call, undefined, root));
  return stepsOf(call.args).some(
    (step) => (watch.following && step.kind === 'run') || watch.attempts.includes(attemptOf(call, step, root)),
  );
}
