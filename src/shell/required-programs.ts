import type { Command, Function as ShellFunction, SyntaxNode } from 'unbash';
import { isListed } from '../system/patterns.ts';
import { limitPassed, parseShell } from './parse.ts';

const BUILTINS =
  ': [ bg break caller command continue declare echo enable exec exit false fg getopts hash help history jobs kill let local printf pwd read readonly return set shift shopt test times trap true type typeset ulimit umask unset wait builtin mapfile readarray export';
/** After one of these, a name may resolve to something that is not there now. */
const CHANGES_LOOKUP = 'source . eval alias nvm conda pyenv rbenv asdf mise module';
const CHANGES_FOLDER = 'cd pushd popd';

function setsPath({ prefix, args }: Command): boolean {
  return [...prefix, ...args].some((word) => word.type === 'Assignment' && word.name === 'PATH');
}

/** The commands and function definitions in order. Null stands for a branch, which may install a program or change PATH. */
function stepsOf(node: SyntaxNode): (Command | ShellFunction | null)[] {
  if (node.type === 'Command' || node.type === 'Function') return [node];
  if (node.type === 'Statement' || node.type === 'Redirected') return stepsOf(node.command);
  if (node.type === 'Subshell' || node.type === 'BraceGroup') return stepsOf(node.body);
  if (node.type === 'AndOr' && node.operators.includes('||')) return [null];
  return 'commands' in node ? node.commands.flatMap(stepsOf) : [null];
}

/** The external programs that must exist now for a command to pass. One with a fallback or a condition is left out. */
export function programsOf(command: string): string[] {
  const programs = new Set<string>();
  const functions = new Set<string>();
  // A path such as ./build/tests may be made, or be meant from another folder, once something has run.
  let trustsPaths = true;
  for (const step of limitPassed(command) ? [] : stepsOf(parseShell(command))) {
    const name = step?.name?.value ?? '';
    if (step?.type === 'Function') functions.add(name);
    else if (!step || setsPath(step) || isListed(`${CHANGES_LOOKUP} exit`, name)) break;
    else if (isListed(CHANGES_FOLDER, name)) trustsPaths = false;
    else if (step.name && !isListed(BUILTINS, name) && !functions.has(name)) {
      const isLiteral = !/[$`*?{~]/.test(step.name.text);
      if (isLiteral && (trustsPaths || !name.includes('/'))) programs.add(name);
      trustsPaths = false;
      // It may install the programs that follow.
      if (step.args.some((word) => isListed('install enable', word.text))) break;
    }
  }
  return [...programs];
}
