import type * as bash from 'unbash';
import { UNKNOWN } from '../../shell/marks.ts';
import { isNegated, limitPassed, parseShell, syntaxError, zshAsBash } from '../../shell/parse.ts';
import { matchesWildcard } from '../../shell/wildcard.ts';
import { programName } from '../../shell/words.ts';
import { inspectCall } from '../commands/index.ts';
import { refuse } from '../verdict.ts';
import type { Output } from './call.ts';
import { afterTest, isKnown, negate, noteTestedVariables, type Truth, testExpression, truthOf } from './conditions.ts';
import { expandText, expandWord, inspectSubstitutions } from './expand.ts';
import { applyRedirects, inputText, literal } from './redirect.ts';
import { followOnce, fork, isAgent, type Scope, spend, spendOnText } from './scope.ts';
import { elementsOf } from './variables.ts';

interface Result {
  output?: Output;
  truth?: Truth;
  /** The script or function certainly ends here. */
  exits?: boolean;
}

/**
 * A project's script is judged by what this call of it would do, so branches that its arguments rule out are skipped.
 * In the command itself every branch counts.
 */
function certain(truth: Truth, scope: Scope): Truth {
  return scope.origin === null ? undefined : truth;
}

function sourceOf(node: bash.SyntaxNode | undefined, scope: Scope): string {
  return node ? scope.source.slice(node.pos, node.end) : '';
}

function joined(results: Result[]): Result {
  const outputs = results.map(({ output }) => output);
  return { output: outputs.length === 1 ? outputs[0] : outputs.map(literal).join(''), truth: results.at(-1)?.truth };
}

function walkList(statements: readonly bash.Statement[], scope: Scope, stdin: Output): Result {
  const results: Result[] = [];
  for (const { command, background } of statements) {
    const result = walk(command, background ? fork(scope) : scope, stdin);
    results.push(result);
    if (result.exits && scope.origin !== null) return { ...joined(results), exits: true };
  }
  return joined(results);
}

function walkAndOr(node: bash.AndOr, scope: Scope, stdin: Output): Result {
  const { stopsOnError } = scope;
  const results: Result[] = [];
  let truth: Truth = true;
  let exits = false;
  for (const [index, command] of node.commands.entries()) {
    const needs = node.operators[index - 1] !== '||';
    const before = certain(truth, scope);
    if (before === !needs) continue;
    // What follows `cd dir &&` or `cd dir || exit` does not run in the old folder.
    const next = node.commands[index + 1];
    const isChecked = next && !(next.type === 'Command' && /^(?:true|:)$/.test(next.name?.text ?? ''));
    scope.stopsOnError = stopsOnError || Boolean(isChecked);
    // After `a || test &&`, or `a && test ||`, the step may run although the test did not.
    const isTested = needs ? !node.operators.slice(0, index).includes('||') : node.operators[index - 2] !== '&&';
    const test = isTested ? sourceOf(node.commands[index - 1], scope) : '';
    const result = afterTest(test, needs, scope, () => walk(command, scope, stdin));
    if (needs) results.push(result);
    exits ||= before === needs && result.exits === true;
    truth = before === needs || result.truth === !needs ? result.truth : undefined;
  }
  scope.stopsOnError = stopsOnError;
  return { ...joined(results), truth, exits };
}

function walkPipeline(node: bash.Pipeline, scope: Scope, stdin: Output): Result {
  let result: Result = {};
  for (const [index, command] of node.commands.entries()) {
    const input = index === 0 ? stdin : (result.output ?? UNKNOWN);
    result = walk(command, node.commands.length > 1 ? fork(scope) : scope, input);
  }
  return { output: result.output, truth: isNegated(node) ? negate(result.truth) : result.truth };
}

function walkIf(node: bash.If, scope: Scope, stdin: Output): Result {
  let isOpen = false;
  for (const branch of [node, ...node.elif]) {
    const truth = certain(walk(branch.clause, scope, stdin).truth, scope);
    if (truth === false) continue;
    const result = afterTest(sourceOf(branch.clause, scope), true, scope, () => walk(branch.then, scope, stdin));
    if (truth) return isOpen ? {} : result;
    isOpen = true;
  }
  const result = node.else ? walk(node.else, scope, stdin) : { output: '' };
  return isOpen ? {} : result;
}

function walkCase(node: bash.Case, scope: Scope, stdin: Output): Result {
  const subject = expandText(node.word, scope);
  for (const item of node.items) {
    const patterns = item.pattern.map((word) => expandText(word, scope));
    const isDecided = isKnown(subject) && patterns.every(isKnown);
    const truth = certain(isDecided ? patterns.some((each) => matchesWildcard(each, subject)) : undefined, scope);
    if (truth === false) continue;
    const result = walk(item.body, scope, stdin);
    if (truth) return result;
  }
  return {};
}

function walkFor(node: bash.For | bash.Select, scope: Scope, stdin: Output): Result {
  const values = node.wordlist?.flatMap((word) => expandWord(word, scope)) ?? scope.parameters.slice(1);
  const results = [...new Set(values)].map((value) => {
    scope.variables[node.name.value] = [value];
    return walk(node.body, scope, stdin);
  });
  return { output: joined(results).output };
}

/** `while read` goes through its input; any other loop is walked once. */
function walkWhile(clause: bash.SyntaxNode, body: bash.SyntaxNode, scope: Scope, stdin: Output): Result {
  const readsLines = /\bread\b/.test(sourceOf(clause, scope));
  for (const line of readsLines && stdin ? new Set(stdin.trimEnd().split('\n')) : [stdin]) {
    walk(clause, scope, line);
    walk(body, scope, undefined);
  }
  return {};
}

function assign({ name, value, append }: bash.Assignment, scope: Scope): void {
  const earlier = append ? elementsOf(scope, name) : [];
  spend(scope, earlier.length);
  scope.variables[name] =
    value.type === 'Word'
      ? [(earlier[0] ?? '') + expandText(value, scope)]
      : [...earlier, ...value.elements.flatMap((word) => expandWord(word, scope))];
}

/** An agent wraps commands in pipes and redirections, so an allowed one also counts as a step, from the root. */
function isAllowedStep(words: string[], { inspection: { context }, cwd }: Scope): boolean {
  return context.as === 'agent' && cwd === context.root && context.allow.includes(words.join(' '));
}

function startProgram(words: string[], scope: Scope, stdin: Output): Output {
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
    start: (inner, innerScope = fork(scope)) => startProgram(inner, innerScope, stdin),
    // Text that came from standard input has used it up.
    shell: (text, innerScope = fork(scope)) => inspectScript(text, innerScope, text === stdin ? '' : stdin),
  });
}

function callFunction(definition: bash.Function, args: string[], scope: Scope, stdin: Output): Output {
  const name = definition.name.value;
  const key = `function ${name}`;
  const isForkBomb = (): boolean => sourceOf(definition, scope).replace(/\s/g, '').includes(`${name}|${name}&`);
  if (scope.inspection.following.has(key) && isForkBomb()) refuse('system', `${name} | ${name} &`, scope.origin);
  const { parameters } = scope;
  scope.parameters = [parameters[0] ?? '', ...args];
  const result = followOnce(scope, key, () => walk(definition.body, scope, stdin));
  scope.parameters = parameters;
  return result?.output;
}

function walkCommand(node: bash.Command, scope: Scope, piped: Output): Result {
  if (/^(?:\[|test)$/.test(node.name?.text ?? '')) noteTestedVariables(sourceOf(node, scope), scope);
  const words = [...(node.name ? [node.name] : []), ...node.args].flatMap((word) => {
    if (word.type === 'Word') return expandWord(word, scope);
    assign(word, scope);
    return [];
  });
  const [name = '', ...args] = words;
  const assignments = node.prefix.filter((each) => each.type === 'Assignment');
  const own = assignments.length > 0 && name !== '' && name !== 'read' ? fork(scope) : scope;
  for (const assignment of assignments) assign(assignment, own);

  const { stdin, deliver } = applyRedirects(node.redirects, words, piped, scope);
  // `$(<file)` is the file's text.
  if (name === '') return { output: deliver(stdin === piped ? '' : stdin) };
  const definition = scope.functions[name];
  const output = definition ? callFunction(definition, args, own, stdin) : startProgram(words, own, stdin);
  return { output: deliver(output), truth: truthOf(words), exits: name === 'exit' || name === 'return' };
}

function walk(node: bash.SyntaxNode, scope: Scope, stdin: Output): Result {
  spend(scope, 1);
  switch (node.type) {
    case 'Command':
      return walkCommand(node, scope, stdin);
    case 'CompoundList':
      return walkList(node.commands, scope, stdin);
    case 'AndOr':
      return walkAndOr(node, scope, stdin);
    case 'Pipeline':
      return walkPipeline(node, scope, stdin);
    case 'If':
      return walkIf(node, scope, stdin);
    case 'Case':
      return walkCase(node, scope, stdin);
    case 'For':
    case 'Select':
      return walkFor(node, scope, stdin);
    case 'While':
      return walkWhile(node.clause, node.body, scope, stdin);
    case 'ArithmeticFor':
      for (const part of [node.initialize, node.test, node.update]) {
        if (part) inspectSubstitutions(part, scope);
      }
      return { output: walk(node.body, scope, stdin).output };
    case 'BraceGroup':
      return walk(node.body, scope, stdin);
    case 'Subshell':
    case 'Coproc':
      return { ...walk(node.body, fork(scope), stdin), exits: false };
    case 'Redirected': {
      const streams = applyRedirects(node.redirects, ['{'], stdin, scope);
      return { output: streams.deliver(walk(node.command, scope, streams.stdin).output) };
    }
    case 'Function':
      scope.functions[node.name.value] = node;
      return { output: '' };
    case 'TestCommand':
      noteTestedVariables(sourceOf(node, scope), scope);
      return { output: '', truth: testExpression(node.expression, (word) => expandText(word, scope)) };
    default:
      inspectSubstitutions(node, scope);
      return { output: '' };
  }
}

function walkScript(script: bash.ParsedScript, scope: Scope, stdin: Output): string {
  // The parser drops text after some errors. A project's own script is still judged by what could be read.
  const error = scope.origin === null && syntaxError(script, script.source ?? scope.source);
  if (error) refuse('unparsable', error);
  return walkList(script.commands, scope, stdin).output ?? UNKNOWN;
}

export function substitute(script: bash.ParsedScript, scope: Scope): string {
  return inputText(walkScript(script, fork(scope), undefined), scope) ?? UNKNOWN;
}

/** A check runs in bash. The agent's shell may be zsh, where more is valid. */
function parseEitherShell(text: string, scope: Scope): bash.ParsedScript {
  const script = parseShell(text);
  if (!script.errors?.length || !isAgent(scope)) return script;
  const rewritten = zshAsBash(text);
  const asZsh = parseShell(rewritten);
  if (asZsh.errors?.length) return script;
  scope.source = rewritten;
  return asZsh;
}

/** Walks shell text as bash would run it in `scope`, and refuses the first harmful step. */
export function inspectScript(text: string, scope: Scope, stdin?: Output): Output {
  const limit = limitPassed(text);
  if (limit) refuse('too-large', limit);
  spendOnText(scope, text);
  const { source } = scope;
  scope.source = text;
  const output = walkScript(parseEitherShell(text, scope), scope, stdin);
  scope.source = source;
  return output;
}
