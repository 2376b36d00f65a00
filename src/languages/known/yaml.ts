import { HASH_COMMENT, QUOTED } from '../common-patterns.ts';
import type { Language, SyntaxFault } from '../language.ts';
import { lineFinder } from '../reading/positions.ts';

/** Helm, Jinja and ERB files are YAML only once rendered. GitHub's `${{ }}` is plain YAML. */
const TEMPLATE = /(?<!\$)\{\{|\{%|<%/;
/** The specification wants these indented further, but the parsers that tools really use do not. */
const WIDELY_ACCEPTED = /^Flow (?:map|sequence) in block collection must be sufficiently indented/;

async function findFault(_file: string, text: string): Promise<SyntaxFault | null> {
  if (TEMPLATE.test(text)) return null;
  const { parseAllDocuments } = await import('yaml');
  const [error] = parseAllDocuments(text, { uniqueKeys: false, prettyErrors: false }).flatMap(({ errors }) => errors);
  if (!error || error.code === 'RESOURCE_EXHAUSTION') return null;
  const line = lineFinder(text)(error.pos[0]);
  const closesFlow = WIDELY_ACCEPTED.test(error.message) && /^[ \t]*[\]}]/.test(text.split('\n')[line - 1] ?? '');
  return closesFlow ? null : { line, message: error.message };
}

export const yaml: Language = { otherFiles: /\.ya?ml$/, comment: HASH_COMMENT, string: QUOTED, findFault };
