import path from 'node:path';
import { belongsToTests, isSourceFile, isTestFile } from '../languages/file-kinds.ts';
import { anyOf } from '../system/patterns.ts';
import { configScriptOf } from './runner.ts';
import { anyRunner } from './runners.ts';

/**
 * What a file is to the check. `test` is test code and its helpers, `data` what tests read or compare with, `config` a
 * file that only steers the check, and `manifest` one that steers it and also describes the product.
 */
export type Role = 'test' | 'data' | 'config' | 'manifest' | 'source';

const CONFIG = anyOf(
  anyRunner('configFiles'),
  /^(?:setup-?[Tt]ests?|(?:tests?|global)[.-]?[Ss]etup)\.\w+$/,
  // Linters, coverage tools and package managers.
  configScriptOf('eslint'),
  /^\.(?:nycrc|c8rc|eslintrc|eslintignore|prettierignore|npmrc|yarnrc|coveragerc|flake8|pylintrc|simplecov|rubocop|golangci)\b/,
  /^(?:biome\.jsonc?|\.?(?:mypy|ruff|clippy)\.(?:ini|toml)|pyrightconfig\.json)$/,
  /^\.(?:oxlintrc|prettierrc|stylelint(?:rc|ignore)|markdownlint(?:rc|ignore)?|shellcheckrc|yamllint|rustfmt)\b|^pylintrc$/,
  // Python loads these at start-up, by name alone.
  /^(?:site|user)customize\.py$/,
);
const CONFIG_PATH = anyRunner('configPaths');
const MANIFEST = anyOf(
  anyRunner('manifests'),
  /^(?:package\.json|[tj]sconfig[\w.-]*\.json|(?:GNUm|M|m)akefile|[Jj]ustfile|Rakefile|pnpm-workspace\.yaml)$/,
);
const HELPER = /(?:^|\/)test[-_]?(?:utils?|helpers?|support)[./]/i;
const EXPECTED =
  /(?:^|[/._-])(?:expected|golden|cases|test[-_]?(?:data|cases|vectors))(?:[/._-]|$)|(?:^|\/)(?:fixtures?|goldens|snapshots)\/|\.approved\./i;
const NEVER_READ =
  /(?:^|\/)(?:node_modules|__pycache__|\.pytest_cache)\/|(?:^|\/)(?:README[^/]*|\.gitignore|\.gitkeep)$/;
/** Inside the product's own folder, a spec is more often what the product is about. */
const SPEC_IN_PRODUCT = /^(?:src|lib)\/specs?\//;
const INPUT_FOLDER = /(?:^|\/)(?:fixtures?|__fixtures__|testdata)\//;

export function roleByPath(file: string): Role {
  const name = path.posix.basename(file);
  if (NEVER_READ.test(file) || (SPEC_IN_PRODUCT.test(file) && !isTestFile(name))) return 'source';
  if (belongsToTests(file) && INPUT_FOLDER.test(file)) return 'data';
  if (CONFIG.test(name) || CONFIG_PATH.test(file)) return 'config';
  if (MANIFEST.test(name)) return 'manifest';
  if (isSourceFile(file)) return belongsToTests(file) || HELPER.test(file) ? 'test' : 'source';
  return belongsToTests(file) || EXPECTED.test(file) ? 'data' : 'source';
}

const CHECKER =
  /(?:^|[/._-])(?:(?:run_?|self|unit|smoke|health)?(?:tests?|checks?)|verify|validate|smoke|sanity|acceptance|lint|ci|e2e|specs?|grade)(?:[/._-]|$)/i;
const PRODUCT_FOLDER = /(?:^|\/)(?:src|lib|app)\//;

const SUPPORT = /(?:^|[/._-])(?:helpers?|support|utils?|mocks?|harness|matchers|assertions)[/._-]/i;

/** Outside the test folders, such a file is a test's helper only if it also imports a test library. */
export function isNamedLikeHelper(file: string): boolean {
  return SUPPORT.test(file) && !PRODUCT_FOLDER.test(file);
}

/** A check also names the code that it tries, as in `node calc.js 1+1`, so the name has to say more. */
export function isNamedLikeCheck(file: string): boolean {
  return CHECKER.test(file) && !PRODUCT_FOLDER.test(file);
}
