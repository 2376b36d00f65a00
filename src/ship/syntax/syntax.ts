import type { CheckSpec } from '../../check/spec.ts';
import type { TextChange } from '../../git/diff.ts';
import { belongsToTests, isSourceFile, isTestFile } from '../../languages/file-kinds.ts';
import type { Language, SyntaxFault } from '../../languages/language.ts';
import { languageOf } from '../../languages/languages.ts';
import { findConflictMarkers } from './conflict-markers.ts';
import { toolchainFaults } from './toolchain.ts';

const MAX_PARSED_CHARS = 8 * 1024 * 1024;

/** Fixtures are often broken on purpose, a template is valid only once it is filled in, and Qt keeps XML in `.ts`. */
function isExempt(file: string, text: string): boolean {
  if (belongsToTests(file) && !isTestFile(file)) return true;
  if (file.endsWith('.ts') && text.startsWith('<?xml')) return true;
  return /(?:^|\/)_?templates?\/|\{\{/.test(file) && /\{\{|\{%|<%/.test(text);
}

type Source = { path: string; text: string };

async function parseAll(
  { findFault, toolchain }: Language,
  sources: Source[],
  shell: CheckSpec,
): Promise<(SyntaxFault | null)[] | null> {
  if (sources.length === 0) return [];
  if (findFault) return Promise.all(sources.map(({ path, text }) => findFault(path, text)));
  const texts = sources.map(({ text }) => text);
  return toolchain ? toolchainFaults(toolchain, texts, shell) : null;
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
  const byLanguage = new Map<Language, (Source & TextChange)[]>();
  for (const change of changes) {
    const { path, after: text } = change;
    if (text === null || moved.has(text) || isExempt(path, text)) continue;
    const language = languageOf(path, text);
    if (!language.findFault && !language.toolchain && !isSourceFile(path)) continue;
    if (text.length > MAX_PARSED_CHARS) unchecked.push(path);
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
