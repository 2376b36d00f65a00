import { type Command, forEachChild, type SyntaxNode } from 'unbash';
import { limitPassed, parseShell, wordsOf } from './parse.ts';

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

/** The nodes in `node`, each with how it is placed. */
function childrenOf(node: SyntaxNode, place: Place): [SyntaxNode, Place][] {
  const at = (decides: boolean, changes?: Partial<Place>): Place => ({
    ...place,
    decides: place.decides && decides,
    ...changes,
  });
  const subshell = (): Partial<Place> => ({ shell: { ...place.shell } });
  switch (node.type) {
    case 'Script':
    case 'CompoundList':
      return node.commands.map((child, index) => [
        child.command,
        at(index === node.commands.length - 1 && !child.background),
      ]);
    case 'AndOr': {
      const lastOr = node.operators.lastIndexOf('||');
      return node.commands.map((child, index) => [child, at(lastOr < 0 || index > lastOr + 1)]);
    }
    case 'Pipeline': {
      const isNegated = node.prefixes.some(({ type }) => type === 'Negation');
      return node.commands.map((child, index) => {
        const isLast = index === node.commands.length - 1;
        const capturedBy = place.capturedBy ?? (isLast ? null : 'pipe');
        return [
          child,
          at(isLast && !isNegated, { ...subshell(), readsPipe: place.readsPipe || index > 0, capturedBy }),
        ];
      });
    }
    case 'Subshell':
      return [[node.body, at(true, subshell())]];
    default: {
      const children: [SyntaxNode, Place][] = [];
      const isGroup = node.type === 'BraceGroup' || node.type === 'Redirected';
      forEachChild(node, (child) => {
        children.push([
          child,
          child.type === 'Script' ? at(false, { ...subshell(), capturedBy: 'substitution' }) : at(isGroup),
        ]);
      });
      return children;
    }
  }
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
