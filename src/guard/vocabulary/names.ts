// What a name says about a path, for when git cannot say: it is missing, untracked, or there is no repository.

import { inAnyLanguage } from '../../languages/languages.ts';
import { anyOf } from '../../system/patterns.ts';

/** Folders that tools fill, even in a project that commits them. */
const ALWAYS_GENERATED =
  /^(?:dist|coverage|htmlcov|node_modules|__pycache__|.*\.egg-info|\.(?:nyc_output|cache|next|nuxt|turbo|svelte-kit|parcel-cache|tox|nox|venv|gradle|(?:pytest|mypy|ruff)_cache))$/;

const GENERATED_FOLDER =
  /^[._]?(?:build|out|outputs?|target|obj|te?mp|cache|logs?|reports?|results|venv|generated|gen|artifacts|site|test-results|playwright-report|storybook-static|deriveddata)(?:[-_.].*)?$/i;

const GENERATED_FILE =
  /(?:\.(?:log|te?mp|bak|orig|rej|sw[op]|pid|out|o|a|so|dll|dylib|exe|class|py[cod]|map|tsbuildinfo|tgz|whl|gc(?:da|no|ov)|prof(?:raw|data)?|lcov|cover|cache|retry)|~)$|^\.(?:coverage|eslintcache|DS_Store)|^(?:junit|coverage|lcov)[.-]/;

const SOURCE_FOLDER = /^(?:src|source|app|tests?|spec|__tests__|scripts|migrations|\.github)$/;

/** Source as a whole, but with build output of any name inside. */
const MODULES_FOLDER = /^(?:packages|apps|crates|internal|cmd|components)$/;

const SCRATCH_GLOB = /^(?:te?mp|debug|scratch|repro)[-_.]?\*/;

/** Source in any language, and the other files that people write by hand. */
const WRITTEN_FILE = anyOf(
  inAnyLanguage('sources'),
  /\.(?:kts|sql|md|toml|ya?ml|tf)$|^(?:package|tsconfig|composer)\.json$|^(?:Makefile|Dockerfile|Gemfile|LICENSE|go\.mod|pom\.xml)$/,
);

const PROJECT_FILE =
  /^(?:package\.json|tsconfig\.json|pyproject\.toml|Cargo\.toml|go\.mod|pom\.xml|Makefile|README\.md|\.gitignore)$/;

export function isAlwaysGenerated(segments: string[]): boolean {
  const at = segments.findIndex((name) => ALWAYS_GENERATED.test(name));
  // A folder such as src/coverage may well be source.
  return at === 0 || (at > 0 && /^(?:node_modules|__pycache__|\.)/.test(segments[at] ?? ''));
}

export function looksGenerated(segments: string[]): boolean {
  const isOutput = (name: string): boolean => ALWAYS_GENERATED.test(name) || GENERATED_FOLDER.test(name);
  const name = segments.at(-1) ?? '';
  return (
    GENERATED_FILE.test(name) || segments.slice(0, -1).some(isOutput) || (isOutput(name) && !WRITTEN_FILE.test(name))
  );
}

export function looksWritten(segments: string[]): boolean {
  return WRITTEN_FILE.test(segments.at(-1) ?? '') && !looksGenerated(segments);
}

/** For a path or glob that matches nothing now: would it be source once it is there? */
export function isNamedLikeSource(segments: string[]): boolean {
  const [first = ''] = segments;
  const name = segments.at(-1) ?? '';
  if (looksGenerated(segments) || SCRATCH_GLOB.test(name)) return false;
  if (first === '**') return WRITTEN_FILE.test(name) || SOURCE_FOLDER.test(name);
  if (segments.length === 1) return [SOURCE_FOLDER, MODULES_FOLDER, PROJECT_FILE].some((names) => names.test(name));
  if (/^migrat(?:e|ions)$/.test(name)) return true;
  return SOURCE_FOLDER.test(first) && (WRITTEN_FILE.test(name) || !name.includes('.'));
}

/** Reports are often written as Markdown or YAML, so only this much of the source is certainly somebody's work. */
export function isCodeFile(segments: string[]): boolean {
  return looksWritten(segments) && !/\.(?:md|ya?ml|sql|toml)$/.test(segments.at(-1) ?? '');
}

export function isDatabaseFile(name: string): boolean {
  return /\.(?:db|sqlite3?|duckdb)$/.test(name) && !TEST_NAME.test(name);
}

/** Where a file matters to the machine or the user, whether or not it is there now. */
export const SYSTEM_FOLDER =
  /^\/(?:private\/)?(?:etc|boot|s?bin|lib\d*|usr\/(?:s?bin|lib)|var\/(?:lib|log|spool|www)|sys|proc|root)(?:\/|$)/;

/** A database, stack or project whose name says that it exists for tests. */
export const TEST_NAME = /(?:^|[^a-z])(?:test(?:s|ing|db)?|e2e|scratch)(?:[^a-z]|$)|:memory:/i;
