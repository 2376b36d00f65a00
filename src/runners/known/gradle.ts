import { createTestLineReader } from '../counting/test-line-reader.ts';
import { junitAdapter } from '../results/junit/adapter.ts';
import type { Runner } from '../runner.ts';

const BUILD_FILES = ['build.gradle', 'build.gradle.kts', 'settings.gradle', 'settings.gradle.kts'];

export const gradle: Runner = {
  name: 'gradle',
  commands: ['gradle test', 'gradlew test'],
  adapter: junitAdapter,
  detect: ({ has }) => (has(...BUILD_FILES) ? `${has('gradlew') ? './gradlew' : 'gradle'} test` : null),
  createReaders: () => [
    createTestLineReader(/^\w[^>\n]{0,200} > .{1,400} (PASS|FAIL|SKIP)P?ED$/gm, /^\w[^>\n]{0,200} > .{1,400} PASSED$/m),
  ],
  manifests: /^build\.gradle(?:\.kts)?$/,
  steeringVariables: /^GRADLE_OPTS$/,
  // An up-to-date task prints nothing.
  quietCommand: /\bgradlew?\b/,
  ignoresFailures: /\bignoreFailures ?= ?true/,
};
