import type { Env } from '../../project/paths.ts';
import type { TestRequest, TestResult } from './test-report.ts';

/** Names the folder of `AdapterSetup`. A runner drops it, so that a runner which a test starts reports nothing. */
export const FOLDER_VARIABLE = 'REALCHECK_TESTS';
/** In that folder: an `AdapterRequest`. */
export const REQUEST_FILE = 'request.json';
/** In that folder: for each variable that an adapter changed, `{ text, wasSet }`. Removing the text undoes the change. */
export const VARIABLES_FILE = 'variables.json';
/** In that folder, each start of a runner writes one such file, with a `Row` of JSON on each line. */
export const ROWS_SUFFIX = '.rows';

export interface AdapterRequest extends TestRequest {
  /** The real path from which test files are named. */
  top: string;
}

export type Row =
  | { row: 'start'; runner: string; canSelect: boolean }
  | ({ row: 'test' } & TestResult)
  /** Not clean if it stopped early, lost a worker, or failed for a reason that is no test's. */
  | { row: 'end'; isClean: boolean };

export interface AdapterSetup extends AdapterRequest {
  /** A private temporary folder, for this attempt alone. */
  folder: string;
  command: string;
  cwd: string;
  /** The JUnit files that `verification.report` names. */
  reportGlob: string | null;
}

/** Gets each test's result from a runner, and selects tests, without changing the command. */
export interface Adapter {
  /** The environment under which the runner writes its rows. */
  attach?(env: Env, setup: AdapterSetup): Env;
  /** For a runner that cannot write rows itself: those of each of its starts, read after the command has ended. */
  collect?(setup: AdapterSetup, startedAt: number): Promise<Row[][]>;
  /** The same, for results that may repeat those which the other adapters have reported. */
  supplement?(setup: AdapterSetup, reported: TestResult[]): Promise<Row[][]>;
}
