import { type Command, forEachChild, type SyntaxNode } from 'unbash';
import { isListed } from '../system/patterns.ts';
import { isNegated, limitPassed, parseShell, wordsOf } from './parse.ts';

export interface SimpleCommand {
  node: Command;
  /** Without quotes, leading assignments and redirections. Variables and substitutions stay as they are written. */
  words: string[];
  /** The operands of the `cd` commands that have led to its folder. */
  cds: string[];
  /** Exit 0 of the whole text proves its own: no pipe, `||`, branch or later statement hides it. */
  decides: boolean;
  readsPipe: boolean;
  /** Where its output goes, if another command takes it. */
  capturedBy: 'pipe' | 'substitution' | null;
}

type Place = Pick<SimpleCommand, 'decides' | 'readsPipe' | 'capturedBy'> & { shell: { cds: string[] } };

const MAX_CDS = 32;

/** The children from this index on must have succeeded if `node` has. */
function firstDeciding(node: SyntaxNode, count: number): number {
  if (node.type === 'AndOr') return node.operators.includes('||') ? node.operators.lastIndexOf('||') + 2 : 0;
  if (node.type === 'Pipeline') return isNegated(node) ? count : count - 1;
  if (node.type === 'Statement') return node.background ? count : 0;
  if (node.type === 'Script' || node.type === 'CompoundList') return count - 1;
  return isListed('Subshell BraceGroup Redirected', node.type) ? 0 : count;
}

/** The nodes in `node`, each with how it is placed. */
function childrenOf(node: SyntaxNode, outer: Place): [SyntaxNode, Place][] {
  const isPipeline = node.type === 'Pipeline';
  const children: SyntaxNode[] = isPipeline ? [...node.commands] : [];
  if (!isPipeline) forEachChild(node, (child) => void children.push(child));
  const decidesFrom = firstDeciding(node, children.length);
  return children.map((child, index) => {
    const place = { ...outer, decides: outer.decides && index >= decidesFrom };
    if (isPipeline || node.type === 'Subshell' || child.type === 'Script') place.shell = { ...outer.shell };
    if (isPipeline && index > 0) place.readsPipe = true;
    if (isPipeline && index < children.length - 1) place.capturedBy ??= 'pipe';
    if (child.type === 'Script') place.capturedBy = 'substitution';
    return [child, place];
  });
}

/** The commands in shell text, in its order and from every branch. Text that is cut off gives what can be read. */
export function simpleCommands(text: string): SimpleCommand[] {
  if (limitPassed(text)) return [];
  const commands: SimpleCommand[] = [];
  const start: Place = { decides: true, readsPipe: false, capturedBy: null, shell: { cds: [] } };
  const stack: [SyntaxNode, Place][] = [[parseShell(text), start]];
  for (let next = stack.pop(); next; next = stack.pop()) {
    const [node, place] = next;
    for (const child of childrenOf(node, place).reverse()) stack.push(child);
    if (node.type !== 'Command') continue;
    const { shell, ...rest } = place;
    const words = wordsOf(node);
    commands.push({ node, words, cds: shell.cds, ...rest });
    if (words[0] === 'cd')
      shell.cds = [...shell.cds, words.length > 1 ? (words.at(-1) as string) : '~'].slice(-MAX_CDS);
  }
  return commands;
}
