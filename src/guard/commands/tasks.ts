import { readOptions } from '../../shell/options.ts';
import { makeTasks } from '../../shell/tasks/make-tasks.ts';
import { SCRIPT_RUNNERS } from '../../shell/tasks/package-scripts.ts';
import type { Task } from '../../shell/tasks/task.ts';
import type { Call, Handlers } from '../interpret/call.ts';
import { knownText, storedText } from '../interpret/redirect.ts';
import { followOnce, fork, isLocal, spend } from '../interpret/scope.ts';
import { inspectCode } from './inline-code.ts';

const MANIFEST_WORK = 50;

function follow({ scope, shell }: Call, tasks: Task[], unseenVariables = scope.unseenVariables): void {
  for (const { text, cwd, kind, name } of tasks) {
    const origin = `the ${kind} "${name}"`;
    // The key ends in the name, by which the loss rules know a test script.
    followOnce(scope, `${kind} ${cwd} ${name}`, () => shell(text, fork(scope, { cwd, origin, unseenVariables })));
  }
}

export const TASK_RUNNERS: Handlers = {
  'make gmake': (call) => {
    const { program, args, scope } = call;
    const { tasks } = makeTasks({ program, args, cwd: scope.cwd, read: (file) => knownText(scope, file) }, 'certain');
    // A Makefile may export any variable.
    follow(call, tasks, true);
  },
};
for (const [names, runner] of Object.entries(SCRIPT_RUNNERS)) {
  TASK_RUNNERS[names] = (call) => {
    const { program, args, scope } = call;
    const leading = readOptions(args, '', true);
    if (program === 'bun' && leading.has('-e --eval')) return void inspectCode(call, leading.operands[0] ?? '');
    spend(scope, MANIFEST_WORK);
    const read = (file: string): string | undefined => (isLocal(scope) ? storedText(scope, file) : undefined);
    const { tasks = [], starts } = runner({ program, args, cwd: scope.cwd, read });
    follow(call, tasks);
    return starts && call.start(starts);
  };
}
