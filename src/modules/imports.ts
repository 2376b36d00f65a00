import { belongsToTests } from '../languages/file-kinds.ts';
import { javascript } from '../languages/known/javascript/index.ts';
import type { Language, Resolver, SourceIndex } from '../languages/language.ts';
import { languageOf } from '../languages/languages.ts';
import { findAll, lexProse } from '../languages/reading/code.ts';
import { withoutCommentLines } from '../languages/reading/comment-lines.ts';

/** Returns what finds the sources that a file uses. It may read a whole repository, so it runs no parser. */
export function importFinder(index: SourceIndex): (file: string, text: string) => string[] {
  const resolvers = new Map<Language, Resolver | undefined>();
  return (file, text) => {
    const own = languageOf(file);
    const code = withoutCommentLines(file, text, lexProse(text, own));
    // Vue, Svelte, Dart and Lua import by a quoted path too.
    const language = own.resolver ? own : javascript;
    if (!resolvers.has(language)) resolvers.set(language, language.resolver?.(index));
    const imports = findAll(code, language.imports).map((found) => found.text);
    const imported = resolvers.get(language)?.(file, imports, code) ?? [];
    // A test also reaches a program that it starts by name.
    return [...new Set(belongsToTests(file) ? [...imported, ...index.namedIn(code)] : imported)];
  };
}
