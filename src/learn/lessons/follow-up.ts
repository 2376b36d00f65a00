import { TEST_PROGRAMS } from '../../runners/runners.ts';
import { baseName, isCheck, mainStep, operandsOf, type Step, stepsOf } from '../cluster/command.ts';
import type { Cluster, FollowUp, Remedy } from '../types.ts';

// For a short while after a failure, the session's successes are kept: one of them may be what worked.

const KEPT = 3;
const PREPARES =
  /(?:^|\s)(?:install|i|ci|add|sync|up|start|serve|init|setup|bootstrap|migrate|generate|build|login|pull|fetch|update|venv|kill|rebuild|source)(?:$|[\s:])/;

export function remember<Item>(list: Item[], item: Item, kept = KEPT): void {
  if (list.includes(item)) return;
  list.push(item);
  if (list.length > kept) list.shift();
}

function testsSomething({ text, words }: Step): boolean {
  return /test|spec/.test(text) || words.some((word) => TEST_PROGRAMS.includes(baseName(word)));
}

/** Whether `step` looks like another way to do what failed: `python3 x.py` for `python x.py`. */
export function isWorkaround(step: Step, cluster: Cluster): boolean {
  // That another test passes says nothing about a red one.
  const failed = cluster.isShell && cluster.nature !== 'check' ? mainStep(stepsOf(cluster.command)) : undefined;
  if (!failed || !step.decides || step.kind === 'edit' || (step.kind !== 'run' && failed.kind === 'run')) return false;
  const runsScript = step.words[1] === 'run' && failed.words[1] === 'run';
  if (PREPARES.test(step.text) && !PREPARES.test(failed.text) && !runsScript) return false;
  if (step.words.some((word) => /^--(?:version|help)$/.test(word))) return false;
  if (isCheck(step) && isCheck(failed) && testsSomething(step) && testsSomething(failed)) return true;
  const words = new Set(step.words.map(baseName));
  const sameProgram = words.has(failed.program) || step.program.startsWith(failed.program);
  const operands = operandsOf(failed);
  if (operands.length === 0) return sameProgram;
  const shared = operands.filter((word) => words.has(baseName(word))).length;
  if (shared === operands.length) return sameProgram || cluster.nature === 'setup';
  const wasMiscalled = /missing script|unknown|unrecognized|no rule|not found$/i.test(cluster.error);
  return sameProgram && (wasMiscalled || shared * 2 > operands.length);
}

/** What the session edited or ran between a failure and the same command's pass. */
export function cureOf({ commands, files }: FollowUp, { nature }: Cluster): Omit<Remedy, 'times'> | null {
  const prepared = commands.filter((command) => PREPARES.test(command));
  if (files.length > 0 && (nature === 'check' || prepared.length === 0)) return { how: 'edit', text: files.join(', ') };
  const cure = prepared.length > 0 ? prepared : commands.slice(-1);
  return cure.length > 0 ? { how: 'first', text: cure.join(' && ') } : null;
}

export function setRemedy(cluster: Cluster, remedy: Omit<Remedy, 'times'>, at: number): void {
  const earlier = cluster.remedy?.how === remedy.how && cluster.remedy.text === remedy.text ? cluster.remedy.times : 0;
  cluster.remedy = { ...remedy, times: earlier + 1 };
  cluster.changedAt = at;
}
