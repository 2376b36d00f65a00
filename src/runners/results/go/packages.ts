import path from 'node:path';
import { readText } from '../../../system/files.ts';
import { ask } from '../shim/child.ts';
import type { GoCommand } from './arguments.ts';

export interface TestFile {
  path: string;
  tests: string[];
  /** Tests written as methods, as with testify, are started by a function that may lie in any file of the package. */
  hasTestMethods: boolean;
}

/** The test files of each package that a command names, by import path. */
export type Packages = Map<string, TestFile[]>;

/** They decide which files a package has. */
const SELECTS_FILES = /^(?:tags|mod|modfile|overlay|race|msan|asan|compiler)$/;
const FORMAT = '{{.ImportPath}}\t{{.Dir}}{{range .TestGoFiles}}\t{{.}}{{end}}{{range .XTestGoFiles}}\t{{.}}{{end}}';
/** Comments, strings and runes come first, since a test may hold the source of another. */
const DECLARATION =
  /\/\/.*|\/\*[\s\S]*?\*\/|`[^`]*`|"[^"\\\n]*(?:\\.[^"\\\n]*)*"|'(?:[^'\\\n]|\\.)+'|\bfunc\s+((?:Test|Example|Fuzz)[\p{L}\p{N}_]*)\s*\(/gu;

export function testsDeclaredIn(source: string): string[] {
  return Array.from(source.matchAll(DECLARATION)).flatMap(([, name]) => (name && name !== 'TestMain' ? name : []));
}

function readTestFile(file: string): TestFile {
  const source = readText(file) ?? '';
  return { path: file, tests: testsDeclaredIn(source), hasTestMethods: /^func \([^()]*\) Test/m.test(source) };
}

export function listPackages(command: GoCommand): Packages {
  const flags = command.flags.filter(({ name }) => SELECTS_FILES.test(name)).flatMap(({ words }) => words);
  const listed = ask('go', ['list', ...command.folder, '-e', '-find', '-f', FORMAT, ...flags, ...command.packages]);
  const packages: Packages = new Map();
  for (const line of listed.split('\n').filter(Boolean)) {
    const [importPath = '', folder = '', ...names] = line.split('\t');
    packages.set(
      importPath,
      names.map((name) => readTestFile(path.join(folder, name))),
    );
  }
  return packages;
}
