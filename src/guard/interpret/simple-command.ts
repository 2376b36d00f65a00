import type { Assignment, Command, Function as ShellFunction, SyntaxNode } from 'unbash';
import { programName } from '../../shell/words.ts';
import { inspectCall } from '../commands/index.ts';
import { refuse } from '../verdict.ts';
import type { Output } from './call.ts';
import { type Truth, testWords } from './conditions.ts';
import { expandText, expandWord, type Substitute } from './expand.ts';
import { applyRedirects } from './redirect.ts';
import { followOnce, fork, type Scope, spend, spendOnText } from './scope.ts';
import { elementsOf } from './variables.ts';

export interface Result {
  output?: Output;
  truth?: Truth;
  /** The script or function certainly ends here. */
  exits?: boolean;
}

/** How a simple command gets back to the walk, for the scripts nested in it. */
export interface Walker {
  walk(node: SyntaxNode, scope: Scope, stdin: Output): Result;
  substitute: Substitute;
  inspectScript(text: string, scope: Scope, stdin: Output): Output;
}

function assign({ name, value, append }: Assignment, scope: Scope, substitute: Substitute): void {
  const earlier = append ? elementsOf(scope, name) : [];
  spend(scope, earlier.length);
  scope.variables[name] =
    value.type === 'Word'
      ? [(earlier[0] ?? '') + expandText(value, scope, substitute)]
      : [...earlier, ...value.elements.flatMap((word) => expandWord(word, scope, substitute))];
}

/** An agent wraps commands in pipes and redirections, so an allowed one also counts as a step, from the root. */
function isAllowedStep(words: string[], { inspection: { context }, cwd }: Scope): boolean {
  return context.as === 'agent' && cwd === context.root && context.allow.includes(words.join(' '));
}

function startProgram(words: string[], scope: Scope, stdin: Output, walker: Walker): Output {
  const [file, ...args] = words;
  if (!file || isAllowedStep(words, scope)) return undefined;
  spend(scope, args.length);
  spendOnText(scope, stdin ?? '');
  return inspectCall({
    file,
    program: programName(file),
    args,
    stdin,
    scope,
    start: (inner, innerScope = fork(scope)) => startProgram(inner, innerScope, stdin, walker),
    // Text that came from standard input has used it up.
    shell: (text, innerScope = fork(scope)) => walker.inspectScript(text, innerScope, text === stdin ? '' : stdin),
  });
}

function callFunction(definition: ShellFunction, args: string[], scope: Scope, stdin: Output, walker: Walker): Result {
  const name = definition.name.value;
  const key = `function ${name}`;
  const isForkBomb = (): boolean =>
    scope.source.slice(definition.pos, definition.end).replace(/\s/g, '').includes(`${name}|${name}&`);
  if (scope.inspection.following.has(key) && isForkBomb()) refuse('system', `${name} | ${name} &`, scope.origin);
  const { parameters } = scope;
  scope.parameters = [parameters[0] ?? '', ...args];
  const result = followOnce(scope, key, () => walker.walk(definition.body, scope, stdin));
  scope.parameters = parameters;
  return { output: result?.output };
}

function truthOf([name, ...args]: string[]): Truth {
  if (name === 'true' || name === 'false') return name === 'true';
  if (name === 'test') return testWords(args);
  return name === '[' ? testWords(args.slice(0, -1)) : undefined;
}

export function runCommand(node: Command, scope: Scope, piped: Output, walker: Walker): Result {
  const { substitute } = walker;
  const words = [...(node.name ? [node.name] : []), ...node.args].flatMap((word) => {
    if (word.type === 'Word') return expandWord(word, scope, substitute);
    assign(word, scope, substitute);
    return [];
  });
  const [name = '', ...args] = words;
  const assignments = node.prefix.filter((each) => each.type === 'Assignment');
  const own = assignments.length > 0 && name !== '' && name !== 'read' ? fork(scope) : scope;
  for (const assignment of assignments) assign(assignment, own, substitute);

  const { stdin, deliver } = applyRedirects(node.redirects, words, piped, scope, substitute);
  // `$(<file)` is the file's text.
  if (name === '') return { output: deliver(stdin === piped ? '' : stdin) };
  const definition = scope.functions[name];
  const { output } = definition
    ? callFunction(definition, args, own, stdin, walker)
    : { output: startProgram(words, own, stdin, walker) };
  return { output: deliver(output), truth: truthOf(words), exits: name === 'exit' || name === 'return' };
}
