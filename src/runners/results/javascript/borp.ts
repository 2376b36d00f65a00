import { divertReports, watchForNodeTest } from './node-test.ts';
import type { Program } from './program.ts';
import { readRequest } from './recording.ts';

const COVERAGE_OPTION = /^(?:-C|--coverage|--check-coverage|--coverage-html)$/;

/** A script around `run()` of node:test. It is known to fail for a failed test, and only then to check its coverage. */
export const borp: Program = {
  entry: /^(.*\/borp)\/borp\.js$/,
  attach(folder) {
    watchForNodeTest(folder, true);
    if (!readRequest(folder).only) return;
    process.argv = process.argv.filter((word) => !COVERAGE_OPTION.test(word));
    // A reporter is given as `name:file`. Those of its config file join the arguments later.
    divertReports(folder, (file) => process.argv.some((word) => word.endsWith(`:${file}`)));
  },
};
