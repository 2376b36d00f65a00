import { anyOf } from '../system/patterns.ts';
import { cargoTest } from './known/cargo-test.ts';
import { goTest } from './known/go-test.ts';
import { gradle } from './known/gradle.ts';
import { jest } from './known/jest.ts';
import { maven } from './known/maven.ts';
import { mocha } from './known/mocha.ts';
import { nodeTest } from './known/node-test.ts';
import { OTHER_RUNNERS } from './known/others.ts';
import { pytest } from './known/pytest.ts';
import { vitest } from './known/vitest.ts';
import type { Runner, RunnerPatterns } from './runner.ts';

/** Checks are proposed in this order. */
export const RUNNERS: Runner[] = [
  nodeTest,
  vitest,
  jest,
  mocha,
  cargoTest,
  goTest,
  maven,
  gradle,
  pytest,
  ...OTHER_RUNNERS,
];

export const TEST_COMMANDS: string[] = RUNNERS.flatMap(({ commands = [] }) => commands);
/** The programs that do nothing but run tests. */
export const TEST_PROGRAMS: string[] = TEST_COMMANDS.filter((command) => !command.includes(' '));

/** Matches what any runner's pattern of this kind does. */
export function anyRunner(kind: keyof RunnerPatterns): RegExp {
  return anyOf(...RUNNERS.flatMap((runner) => runner[kind] ?? []));
}
