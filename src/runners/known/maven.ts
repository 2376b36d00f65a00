import { junitAdapter } from '../results/junit/adapter.ts';
import type { Runner } from '../runner.ts';

export const maven: Runner = {
  name: 'maven',
  commands: ['mvn test', 'mvnw test'],
  adapter: junitAdapter,
  detect: ({ has }) => (has('pom.xml') ? `${has('mvnw') ? './mvnw' : 'mvn'} test` : null),
  summaries: [
    { line: /(?:\[[A-Z]+\] )?Tests run: \d+, Failures: \d+, Errors: \d+, Skipped: \d+(?:, Flakes: \d+)?/ },
    { line: /(?:\[INFO\] )?(?:No tests to run|Tests are skipped)\./, means: '0 passed' },
  ],
  configFiles: /^(?:maven\.config|junit-platform\.properties|testng\.xml)$/,
  manifests: /^pom\.xml$/,
  steeringVariables: /^MAVEN_(?:ARGS|OPTS)$/,
  ignoresFailures:
    /<(?:testFailureIgnore|skipTests|maven\.test\.skip|maven\.test\.failure\.ignore)>true|^-Dmaven\.test\.failure\.ignore(?:=true)?$/,
  quietCommand: /\bmvnw?\b.{0,200} (?:-q|--quiet)\b/,
};
