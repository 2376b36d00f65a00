import vm from 'node:vm';
import type { ParseResult, ParserOptions, ParserPlugin } from '@babel/parser';
import type { Prose, SyntaxFault } from '../../language.ts';

const PROPOSALS: ParserPlugin[] = [
  'decoratorAutoAccessors',
  'deferredImportEvaluation',
  'deprecatedImportAssert',
  'explicitResourceManagement',
  'exportDefaultFrom',
  'sourcePhaseImports',
];
const DECORATOR_STYLES: ParserPlugin[] = ['decorators-legacy', 'decorators'];
const TYPESCRIPT = /\.[cm]?tsx?$/;
const STRING_NODE = /^(?:String|Directive|RegExp|Template)Literal$/;
/** Babel backtracks over what may be a generic arrow function, which takes exponential time when they nest. */
const PARSE_TIMEOUT_MS = 10_000;

/** Babel sees one file, and cannot know which declarations TypeScript merges or which context is ambient. */
const LEFT_TO_TYPESCRIPT =
  /^(?:VarRedeclaration|DuplicateExport|DuplicateDefaultExport|DeclarationMissingInitializer|ImportAttributesUseAssert)$/;

interface BabelError extends Error {
  reasonCode?: string;
  loc?: { line: number };
}

function dialectOf(file: string, text: string): ParserPlugin[] {
  if (file.endsWith('.tsx')) return ['typescript', 'jsx'];
  if (/\.[cm]?ts$/.test(file)) return [['typescript', { dts: /\.d\.(?:\w+\.)?[cm]?ts$/.test(file) }]];
  return /@(?:no)?flow\b|^import type /m.test(text) ? ['flow', 'jsx'] : ['jsx'];
}

/** Each way to read a file: as a module or as a script, with either style of decorators. */
function readingsOf(file: string, text: string): ParserOptions[] {
  return (/\.m[jt]s$/.test(file) ? (['module'] as const) : (['module', 'script'] as const)).flatMap((sourceType) =>
    DECORATOR_STYLES.map((decorators) => ({
      sourceType,
      plugins: [...dialectOf(file, text), ...PROPOSALS, decorators],
      errorRecovery: true,
      attachComment: false,
      allowReturnOutsideFunction: sourceType === 'script',
      allowNewTargetOutsideFunction: sourceType === 'script',
      allowUndeclaredExports: TYPESCRIPT.test(file),
    })),
  );
}

/** Null when the code is nested too deeply for the parser, which says nothing about whether it is valid. */
function tryParse(text: string, options: ParserOptions): ParseResult | BabelError | null {
  // Required here, so that a stop which reads no JavaScript does not load it.
  const { parse }: typeof import('@babel/parser') = require('@babel/parser');
  try {
    return vm.runInNewContext('run()', { run: () => parse(text, options) }, { timeout: PARSE_TIMEOUT_MS });
  } catch (error) {
    return error instanceof SyntaxError ? error : null;
  }
}

function proseIn(tree: ParseResult, text: string): Prose[] {
  const found: Prose[] = [];
  const nodes: unknown[] = [tree];
  for (const node of nodes) {
    const { type = '', start, end } = node as { type?: string; start: number; end: number };
    if (type.startsWith('Comment')) found.push({ kind: 'comment', start, end });
    else if (STRING_NODE.test(type)) found.push({ kind: 'string', start, end });
    else if (type === 'JSXText' || type === 'InterpreterDirective') {
      // Word by word, so that wrapping a line changes no token.
      for (const { 0: word, index } of text.slice(start, end).matchAll(/\S+/g)) {
        found.push({ kind: 'text', start: start + index, end: start + index + word.length });
      }
    } else {
      for (const child of Object.values(node as object)) if (child?.type || Array.isArray(child)) nodes.push(child);
    }
  }
  return found;
}

export function parseProse(file: string, text: string): Prose[] | null {
  for (const options of readingsOf(file, text)) {
    const tree = tryParse(text, options);
    if (!(tree instanceof Error)) return tree && proseIn(tree, text);
  }
  return null;
}

export async function findFault(file: string, text: string): Promise<SyntaxFault | null> {
  const counts = ({ reasonCode = '' }: BabelError): boolean =>
    !TYPESCRIPT.test(file) || !LEFT_TO_TYPESCRIPT.test(reasonCode);
  const faults: SyntaxFault[] = [];
  for (const options of readingsOf(file, text)) {
    const tree = tryParse(text, options);
    const error = tree instanceof Error ? tree : (tree?.errors as BabelError[] | undefined)?.find(counts);
    if (!error) return null;
    faults.push({ line: error.loc?.line ?? 1, message: error.message.replace(/\.? \(\d+:\d+\)$/, '') });
  }
  // The reading that got furthest is the one that the author meant.
  return faults.reduce((best, fault) => (fault.line > best.line ? fault : best));
}
