import type { Command, SyntaxNode } from 'unbash';
import { isListed } from '../system/patterns.ts';
import { limitPassed, parseShell } from './parse.ts';

const BUILTINS =
  ': [ bg break caller command continue declare echo enable exec exit false fg getopts hash help history jobs kill let local printf pwd read readonly return set shift shopt test times trap true type typeset ulimit umask unset wait builtin mapfile readarray export';
/** After one of these, a name may resolve to something that is not there now. */
const CHANGES_LOOKUP = 'source . eval alias nvm conda pyenv rbenv asdf mise module';
const CHANGES_FOLDER = 'cd pushd popd';

interface Search {
  programs: Set<string>;
  functions: Set<string>;
  /** A path such as ./build/tests may be made, or be meant from another folder, once something has run. */
  trustsPaths: boolean;
  ended: boolean;
}

function visitCommand(node: Command, search: Search): void {
  if ([...node.prefix, ...node.args].some((word) => word.type === 'Assignment' && word.name === 'PATH'))
    search.ended = true;
  if (!node.name || search.ended) return;
  const name = node.name.value;
  if (isListed(`${CHANGES_LOOKUP} exit`, name)) search.ended = true;
  else if (isListed(CHANGES_FOLDER, name)) search.trustsPaths = false;
  else if (!isListed(BUILTINS, name) && !search.functions.has(name)) {
    const isLiteral = !/[$`*?{~]/.test(node.name.text);
    if (isLiteral && (search.trustsPaths || !name.includes('/'))) search.programs.add(name);
    search.trustsPaths = false;
    // It may install the programs that follow.
    search.ended = node.args.some((word) => isListed('install enable', word.text));
  }
}

function visit(node: SyntaxNode, search: Search): void {
  if (node.type === 'Command') visitCommand(node, search);
  else if (node.type === 'Function') search.functions.add(node.name.value);
  else if (node.type === 'Statement' || node.type === 'Redirected') visit(node.command, search);
  else if (node.type === 'Subshell' || node.type === 'BraceGroup') visit(node.body, search);
  else if (node.type === 'AndOr' && node.operators.includes('||')) search.ended = true;
  else if ('commands' in node) for (const child of node.commands) visit(child, search);
  else search.ended = true; // A branch may install a program, or change PATH.
}

/** The external programs that must exist now for a command to pass. One with a fallback or a condition is left out. */
export function programsOf(command: string): string[] {
  const search: Search = { programs: new Set(), functions: new Set(), trustsPaths: true, ended: false };
  if (!limitPassed(command)) visit(parseShell(command), search);
  return [...search.programs];
}
