import { HASH_COMMENT, QUOTED } from '../common-patterns.ts';
import type { Language } from '../language.ts';

const shell = (interpreter: string, flags = '-n'): Language => ({
  interpreter,
  comment: HASH_COMMENT,
  string: QUOTED,
  resolver: (index) => (_file, _imports, text) => index.namedIn(text),
  toolchain: { programs: [interpreter], flags },
});

export const bash: Language = {
  // A script may switch extended globs on before it uses them, which parsing alone never gets to.
  ...shell('bash', '-O extglob -n'),
  sources: /\.(?:sh|bash)$/,
  testFiles: /^(?:tests?|test[-_].*)\.(?:sh|bash)$|_test\.sh$/,
};

export const shells = [bash, ...['dash', 'zsh', 'ksh', 'sh'].map((name) => shell(name))];
