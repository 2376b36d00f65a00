import path from 'node:path';
import picomatch from 'picomatch';
import { splitNul, tryGit } from '../git/git.ts';
import { belongsToProduct, isSourceFile, kindOf } from '../languages/file-kinds.ts';
import type { Config } from '../project/config/schema.ts';
import { mentionedWords } from '../shell/words.ts';
import { findPackages, unitOf } from './layout.ts';

export type ModuleTest = NonNullable<Config['ship']['modules']>[string]['tests'][number];

export interface Module {
  name: string;
  configured: boolean;
  critical: boolean;
  tests: ModuleTest[];
}

/** Paths are relative to `root`, with forward slashes. */
export interface ModuleMap {
  root: string;
  files: string[];
  packages: Set<string>;
  modules: Module[];
  modulesOf(file: string): Module[];
}

/** The files that git tracks under `root`, or with `untracked` all that it does not ignore. None without git. */
export function listFiles(root: string, { untracked = false } = {}): string[] {
  const others = untracked ? ['--others', '--exclude-standard'] : [];
  return splitNul(tryGit(root, ['ls-files', '-z', '--cached', ...others]).stdout);
}

/** A glob also covers what lies under the folders it names, and one that starts with `!` excludes. */
function matcherFor(globs: string[]): (file: string) => boolean {
  const withContents = (glob: string): string[] => [glob || '**', `${glob}/**`];
  const compile = (patterns: string[]) =>
    picomatch(patterns.map((glob) => glob.replace(/\/$/, '')).flatMap(withContents), { dot: true });
  const includes = compile(globs.filter((glob) => !glob.startsWith('!')));
  const excludes = compile(globs.filter((glob) => glob.startsWith('!')).map((glob) => glob.slice(1)));
  return (file) => includes(file) && !excludes(file);
}

/** The configured modules, and one found from the layout for any source that they leave out. Reads no file. */
export function mapModules(root: string, config: Config, files: string[] = listFiles(root)): ModuleMap {
  const configured = Object.entries(config.ship.modules ?? {}).map(([name, { paths, critical, tests }]) => ({
    module: { name, configured: true, critical, tests },
    matches: matcherFor(paths),
  }));
  const configuredFor = (file: string): Module[] =>
    configured.filter(({ matches }) => matches(file)).map(({ module }) => module);

  const packages = findPackages(files);
  const found = new Map<string, Module>();
  for (const file of files) {
    const name = unitOf(packages, file);
    if (found.has(name) || !isSourceFile(file) || !belongsToProduct(file) || configuredFor(file).length > 0) continue;
    found.set(name, { name, configured: false, critical: false, tests: [] });
  }

  return {
    root,
    files,
    packages,
    modules: [...configured.map(({ module }) => module), ...found.values()],
    modulesOf(file) {
      const named = configuredFor(file);
      const module = found.get(unitOf(packages, file));
      return named.length > 0 || !module ? named : [module];
    },
  };
}

/** Editing only a module's tests or docs touches it when its configured globs say so. */
export function touchedModules(map: ModuleMap, changed: string[]): Module[] {
  const touchedBy = (file: string): Module[] =>
    map.modulesOf(file).filter((module) => module.configured || kindOf(file) === 'code');
  return [...new Set(changed.flatMap(touchedBy))];
}

/** The module of a path that is absolute or relative to the project's root. */
export function moduleOfPath(map: ModuleMap, file: string): Module | null {
  const relative = path.relative(map.root, path.resolve(map.root, file));
  return map.modulesOf(relative.split(path.sep).join('/'))[0] ?? null;
}

/** The module that lists this command as a test, else that of the first path in it. Error output works too. */
export function moduleOfCommand(map: ModuleMap, command: string): Module | null {
  const owner = map.modules.find(({ tests }) => tests.some((test) => test.command === command.trim()));
  if (owner) return owner;
  const paths = mentionedWords(command.replaceAll(':', ' ')).filter((word) => /[./]/.test(word));
  return paths.map((file) => moduleOfPath(map, file)).find(Boolean) ?? null;
}
