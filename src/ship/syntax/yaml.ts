import { parseAllDocuments } from 'yaml';
import { lineAt, type SyntaxFault } from './fault.ts';

/** Helm, Jinja and ERB files are YAML only once rendered. GitHub's `${{ }}` is plain YAML. */
const TEMPLATE = /(?<!\$)\{\{|\{%|<%/;
/** The specification wants these indented further, but the parsers that tools really use do not. */
const WIDELY_ACCEPTED = /^Flow (?:map|sequence) in block collection must be sufficiently indented/;

export function yamlFault(text: string): SyntaxFault | null {
  if (TEMPLATE.test(text)) return null;
  const [error] = parseAllDocuments(text, { uniqueKeys: false, prettyErrors: false }).flatMap(({ errors }) => errors);
  if (!error || error.code === 'RESOURCE_EXHAUSTION') return null;
  const line = lineAt(text, error.pos[0]);
  const closesFlow = WIDELY_ACCEPTED.test(error.message) && /^[ \t]*[\]}]/.test(text.split('\n')[line - 1] ?? '');
  return closesFlow ? null : { line, message: error.message };
}
