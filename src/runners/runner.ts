import type { CountReader } from './counting/test-counts.ts';
import type { Adapter } from './results/adapter.ts';

/** A project's top folder, as detection sees it. */
export interface Folder {
  has(...files: string[]): boolean;
  /** Empty for a file that is not there. */
  text(file: string): string;
  list(folder: string): string[];
}

/** A line in which a runner states its totals. */
export interface Summary {
  /** The whole line, without capture groups. Its numbers are read by the words beside them. */
  line: RegExp;
  /**
   * - `opens`: the runner's other lines may follow.
   * - `follows`: other programs print such lines too, so it counts only once the runner has opened.
   * - `amends`: follows, and its tests were already counted as passed.
   * - `closes`: the runner has finished.
   */
  role?: 'opens' | 'follows' | 'amends' | 'closes';
  /** What to read instead of the line; null if it states no result. */
  means?: string | null;
  /** A runner that repeats this line in its own output. */
  quotedBy?: string;
}

/** Each is joined with the other runners', so it has no flags. */
export interface RunnerPatterns {
  /** The names of files that only steer the tests. */
  configFiles?: RegExp;
  /** The same, where the path from the repository's top matters. */
  configPaths?: RegExp;
  /** The names of files that steer the tests and also describe the product. */
  manifests?: RegExp;
  /** Its keys in package.json, or its section headings in a TOML or INI manifest. */
  manifestSections?: RegExp;
  /** Variables that load code into it, or change which tests run. */
  steeringVariables?: RegExp;
  /** Variables that it sets for the tests that it starts. */
  childVariables?: RegExp;
  /** An import of the runner. */
  imports?: RegExp;
  /** A definition that it calls without a test naming it. The statement's tokens are joined by spaces. */
  hooks?: RegExp;
  /** How source code asks whether it runs under this runner. */
  testAwareSource?: RegExp;
  /** Options that leave tests out, as they stand in a script or a config file. */
  narrowingFlags?: RegExp;
  /** Settings or options under which it exits 0 whatever the tests do. */
  ignoresFailures?: RegExp;
  /** A command under which it may report nothing of tests that pass. */
  quietCommand?: RegExp;
  /** A command under which it rewrites snapshots. */
  updateCommand?: RegExp;
}

export interface Runner extends RunnerPatterns {
  name: string;
  /** How a command that runs its tests begins, in plain words. */
  commands?: string[];
  /** The check to propose for a project, or null if the project does not use this runner. */
  detect?(folder: Folder): string | null;
  adapter?: Adapter;
  /** Each test file gets its own modules and globals. */
  isolatesFiles?: boolean;
  summaries?: Summary[];
  /** Readers for output that has no line of totals. */
  createReaders?(): CountReader[];
}

/** `jest.config.js`, `karma.conf.js`, `vitest.e2e.config.ts` and the like. */
export function configScriptOf(tool: string): RegExp {
  return new RegExp(String.raw`^${tool}[.-](?:[\w-]+\.)?(?:config|conf|workspace|projects|setup|preset)\b`);
}
