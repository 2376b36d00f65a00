import type { CheckSpec } from '../../check/spec.ts';
import type { TextChange } from '../../git/diff.ts';
import { belongsToTests, isSourceFile, isTestFile } from '../../languages/test-files.ts';
import { findConflictMarkers } from './conflict-markers.ts';
import type { SyntaxFault } from './fault.ts';
import { jsonFault } from './json.ts';
import { toolchainFaults } from './toolchain.ts';

const MAX_PARSED_CHARS = 8 * 1024 * 1024;

const BY_EXTENSION: [RegExp, string][] = [
  [/\.(?:[cm]?[jt]s|[jt]sx)$/, 'javascript'],
  [/\.jsonc?$/, 'json'],
  [/\.ya?ml$/, 'yaml'],
  [/\.pyi?$/, 'python'],
  [/\.go$/, 'go'],
];
const INTERPRETER = /^#![^\n]{0,200}?\b(node|python|bash|dash|zsh|ksh|sh)[\d.]*(?=\s|$)/;

function languageOf(file: string, text: string): string | undefined {
  const byExtension = BY_EXTENSION.find(([pattern]) => pattern.test(file))?.[1];
  if (byExtension) return byExtension;
  const isShellScript = /\.(?:sh|bash)$/.test(file);
  if (!isShellScript && /\.[^/]*$/.test(file.replace(/(^|\/)\./g, '$1'))) return undefined;
  const interpreter = INTERPRETER.exec(text)?.[1];
  if (interpreter) return interpreter === 'node' ? 'javascript' : interpreter;
  return isShellScript && !text.startsWith('#!') ? 'bash' : undefined;
}

/** Fixtures are often broken on purpose, a template is valid only once it is filled in, and Qt keeps XML in `.ts`. */
function isExempt(file: string, text: string): boolean {
  if (belongsToTests(file) && !isTestFile(file)) return true;
  if (file.endsWith('.ts') && text.startsWith('<?xml')) return true;
  return /(?:^|\/)_?templates?\/|\{\{/.test(file) && /\{\{|\{%|<%/.test(text);
}

type Source = { path: string; text: string };

async function parseAll(language: string, sources: Source[], shell: CheckSpec): Promise<(SyntaxFault | null)[] | null> {
  if (sources.length === 0) return [];
  if (language === 'json') return Promise.all(sources.map(({ path, text }) => jsonFault(path, text)));
  if (language === 'yaml') {
    const { yamlFault } = await import('./yaml.ts');
    return sources.map(({ text }) => yamlFault(text));
  }
  if (language === 'javascript') {
    const { javascriptFault } = await import('./javascript.ts');
    return sources.map(({ path, text }) => javascriptFault(path, text));
  }
  return toolchainFaults(
    language,
    sources.map(({ text }) => text),
    shell,
  );
}

/** The syntax errors that a change brings, as `file:line: message`, how many files were parsed, and the code that nothing could parse. */
export async function findSyntaxErrors(
  changes: TextChange[],
  shell: CheckSpec,
): Promise<{ errors: string[]; parsed: number; unchecked: string[] }> {
  const errors = findConflictMarkers(changes);
  if (errors.length > 0) return { errors, parsed: 0, unchecked: [] };
  let parsed = 0;
  const unchecked: string[] = [];
  const moved = new Set(changes.filter(({ after }) => after === null).map(({ before }) => before));
  const byLanguage = new Map<string, (Source & TextChange)[]>();
  for (const change of changes) {
    const { path, after: text } = change;
    if (text === null || moved.has(text) || isExempt(path, text)) continue;
    const language = languageOf(path, text);
    if (!language && !isSourceFile(path)) continue;
    if (!language || text.length > MAX_PARSED_CHARS) unchecked.push(path);
    else if (!byLanguage.get(language)?.push({ ...change, text })) byLanguage.set(language, [{ ...change, text }]);
  }

  for (const [language, sources] of byLanguage) {
    const faults = await parseAll(language, sources, shell);
    if (faults) parsed += sources.length;
    else unchecked.push(...sources.map(({ path }) => path));
    const broken = sources.flatMap((source, index) => (faults?.[index] ? [{ ...source, ...faults[index] }] : []));
    const originals = broken.map(({ path, before }) => ({ path, text: before ?? '' }));
    const oldFaults = await parseAll(language, originals, shell);
    for (const [index, { path, before, line, message }] of broken.entries()) {
      if (before === null || !oldFaults?.[index]) errors.push(`${path}:${line}: ${message}`);
    }
  }
  return { errors, parsed, unchecked };
}
