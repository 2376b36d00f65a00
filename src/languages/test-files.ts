// Paths are relative, with forward slashes, as git prints them.

const SOURCE_EXTENSION =
  /\.(?:[cm]?[jt]sx?|vue|svelte|astro|py|go|rs|java|kt|scala|groovy|rb|php|cs|fs|swift|dart|exs?|lua|c|cc|cpp|cxx|h|hpp|sh|bash|bats)$/;
const TEST_FOLDER = /(?:^|\/)(?:[Tt]ests?|specs?|e2e|__tests__|src\/(?:integrationTest|androidTest))\//;
const SUPPORT_FOLDER = /(?:^|\/)(?:__snapshots__|__mocks__|__fixtures__|testdata)\//;
const DATA_FOLDER = /(?:^|\/)(?:fixtures?|__fixtures__|testdata|__snapshots__|__mocks__)\//;

const TEST_NAMES = [
  /[._-](?:test|spec|cy)\.[cm]?[jt]sx?$/,
  /\.test-d\.[cm]?ts$/,
  /^(?:tests?|test[-_].*)\.(?:[cm]?[jt]sx?|sh|bash)$/,
  /^(?:test_.*|tests?)\.py$/,
  /_test\.(?:py|go|rs|rb|exs|dart|c|cc|cpp|sh)$/,
  /^tests?\.rs$|_tests\.rs$/,
  /(?:\wTests?|[a-z\d]IT)\.(?:java|kt|scala|groovy|cs|php|swift)$/,
  /^test_.*\.rb$|_spec\.(?:rb|lua)$/,
  /\.bats$/,
];
const TEST_NAME = new RegExp(TEST_NAMES.map(({ source }) => source).join('|'));

const BENCHMARK_NAME = /[._-]bench(?:marks?)?\.\w+$|(?:^|\/)src\/jmh\/|(?:^|\/)__bench(?:marks?)?__\//;
const BENCHMARK_PLACE = /(?:^|\/)(?:bench(?:es|marks?)?(?:\/|(?:[_-][^/]*)?\.\w+$))/;
/** In here, something named "benchmark" may be what the product does. */
const PRODUCT_FOLDER = /(?:^|\/)(?:src|lib|app|pkg|internal|cmd)\/(?:.*\/)?bench/;

function baseName(file: string): string {
  return file.slice(file.lastIndexOf('/') + 1);
}

export function isSourceFile(file: string): boolean {
  return SOURCE_EXTENSION.test(file);
}

/** Code that a runner takes for tests, by its name or its folder. Rust's inline tests cannot be told from a path. */
export function isTestFile(file: string): boolean {
  if (!isSourceFile(file) || DATA_FOLDER.test(file)) return false;
  return TEST_FOLDER.test(file) || TEST_NAME.test(baseName(file));
}

/** A test, or what exists only for tests: fixtures, snapshots, mocks and expected files. */
export function belongsToTests(file: string): boolean {
  if (TEST_FOLDER.test(file) || SUPPORT_FOLDER.test(file)) return true;
  return isTestFile(file) || file.endsWith('.snap') || baseName(file) === 'conftest.py';
}

export function isBenchmark(file: string): boolean {
  return BENCHMARK_NAME.test(file) || (BENCHMARK_PLACE.test(file) && !PRODUCT_FOLDER.test(file));
}
