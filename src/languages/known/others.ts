import { HASH_COMMENT, QUOTED, SLASH_COMMENT } from '../common-patterns.ts';
import type { Language } from '../language.ts';
import { java } from './java.ts';

const slashes = { comment: SLASH_COMMENT, string: QUOTED };
const hashes = { comment: HASH_COMMENT, string: QUOTED };
const classes = { ...slashes, testFiles: /(?:\wTests?|[a-z\d]IT)\.(?:kt|scala|groovy|cs|php|swift)$/ };

/** Languages known by little more than their file names and comments. One that grows gets a file of its own. */
export const others: Language[] = [
  { ...classes, sources: /\.kt$/, test: java.test, imports: java.imports, resolver: java.resolver },
  { ...classes, sources: /\.cs$/, test: /\[(?:Fact|Theory|Test|TestMethod)\]/ },
  { ...classes, sources: /\.(?:scala|groovy|php|swift)$/ },
  { ...slashes, sources: /\.(?:c|cc|cpp|cxx|h|hpp|dart)$/, testFiles: /_test\.(?:c|cc|cpp|dart)$/ },
  { ...slashes, sources: /\.(?:vue|svelte|astro)$/, otherFiles: /\.(?:kts|gradle|proto|css|scss|less)$/ },
  { ...hashes, sources: /\.bats$/, testFiles: /\.bats$/, test: /@test / },
  { ...hashes, sources: /\.exs?$/, testFiles: /_test\.exs$/ },
  { ...hashes, otherFiles: /\.(?:zsh|pl|r|toml|tf|cmake|mk)$|(?:Make|Docker)file$/ },
  { comment: /--.*/, string: QUOTED, sources: /\.lua$/, testFiles: /_spec\.lua$/, otherFiles: /\.(?:sql|hs)$/ },
  { sources: /\.fs$/ },
];
