import { type ParserOptions, type ParserPlugin, parse } from '@babel/parser';
import type { SyntaxFault } from './fault.ts';

const PROPOSALS: ParserPlugin[] = [
  'decoratorAutoAccessors',
  'deferredImportEvaluation',
  'deprecatedImportAssert',
  'explicitResourceManagement',
  'exportDefaultFrom',
  'sourcePhaseImports',
];
const DECORATOR_STYLES: ParserPlugin[] = ['decorators-legacy', 'decorators'];

/** Babel sees one file, and cannot know which declarations TypeScript merges or which context is ambient. */
const LEFT_TO_TYPESCRIPT =
  /^(?:VarRedeclaration|DuplicateExport|DuplicateDefaultExport|DeclarationMissingInitializer|ImportAttributesUseAssert)$/;

interface BabelError extends Error {
  reasonCode?: string;
  loc?: { line: number };
}

function languageOf(file: string, text: string): ParserPlugin[] {
  if (file.endsWith('.tsx')) return ['typescript', 'jsx'];
  if (/\.[cm]?ts$/.test(file)) return [['typescript', { dts: /\.d\.(?:\w+\.)?[cm]?ts$/.test(file) }]];
  return /@(?:no)?flow\b|^import type /m.test(text) ? ['flow', 'jsx'] : ['jsx'];
}

function firstError(text: string, options: ParserOptions, isTypeScript: boolean): BabelError | undefined {
  try {
    const errors: BabelError[] = parse(text, options).errors ?? [];
    return errors.find(({ reasonCode = '' }) => !isTypeScript || !LEFT_TO_TYPESCRIPT.test(reasonCode));
  } catch (error) {
    // Nesting too deep for the parser says nothing about the file.
    return error instanceof RangeError ? undefined : (error as BabelError);
  }
}

/** A file is valid if it parses as a module or as a script, with either style of decorators. */
export function javascriptFault(file: string, text: string): SyntaxFault | null {
  const isTypeScript = /\.[cm]?tsx?$/.test(file);
  const faults: SyntaxFault[] = [];
  for (const sourceType of /\.m[jt]s$/.test(file) ? (['module'] as const) : (['module', 'script'] as const)) {
    for (const decorators of DECORATOR_STYLES) {
      const options: ParserOptions = {
        sourceType,
        plugins: [...languageOf(file, text), ...PROPOSALS, decorators],
        errorRecovery: true,
        attachComment: false,
        allowReturnOutsideFunction: sourceType === 'script',
        allowNewTargetOutsideFunction: sourceType === 'script',
        allowUndeclaredExports: isTypeScript,
      };
      const error = firstError(text, options, isTypeScript);
      if (!error) return null;
      faults.push({ line: error.loc?.line ?? 1, message: error.message.replace(/\.? \(\d+:\d+\)$/, '') });
    }
  }
  // The reading that got furthest is the one that the author meant.
  return faults.reduce((best, fault) => (fault.line > best.line ? fault : best));
}
