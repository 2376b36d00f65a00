import { expect, it } from 'vitest';
import { liveSite } from '../../../src/check/site.ts';
import { checkSpec } from '../../../src/check/spec.ts';
import { configSchema } from '../../../src/project/config/schema.ts';
import { failuresOf, idOf } from '../../../src/runners/results/test-report.ts';
import { sandbox } from '../../support/sandbox.ts';

/** How one runner spells the projects of `followsTheContract`. */
export interface Dialect {
  runner: string;
  command: string;
  /** Stops at the first failure. */
  bailCommand?: string;
  env?: Record<string, string>;
  /** What every project needs beside its tests. */
  files?: Record<string, unknown>;
  prepare?(box): void;
  /** The path of the test file `alpha`. */
  file(stem: string): string;
  /** The reported name of the test `adds`, if it differs. */
  name?(title: string): string;
  /** A test file, from titles and their bodies. A null body is a skipped test. */
  source(tests: [string, string | null][], stem: string): string;
  /** `fails` mentions "wrong total". `exits` ends the process with code 0. A row whose body is missing is left out. */
  bodies: { passes: string; fails: string; exits?: string; isKilled?: string; leavesError?: string };
  /** A test file that does not load. */
  broken?: string;
  /** A test file whose one test passes, and whose teardown fails. */
  failingHook?: string;
}

function runCheck(box, command, tests = {}, env = {}) {
  const own = { ...box.env, ...env };
  return liveSite({ top: box.dir, env: own }).run(checkSpec(configSchema.parse({}), command, box.dir, own), { tests });
}

export const outcomes = ({ report }) =>
  report.tests.map(({ file, name, outcome }) => `${file}: ${name}: ${outcome}`).sort();
export const exitCode = ({ ending }) => ending.code;

/** A project with the given test files, each a text or a map from titles to bodies, and a way to check it. */
export function projectOf(dialect: Dialect, suites, files = {}) {
  const sources = Object.entries(suites).map(([stem, tests]) => [
    dialect.file(stem),
    typeof tests === 'string' ? tests : dialect.source(Object.entries(tests), stem),
  ]);
  const box = sandbox(
    { ...dialect.files, ...Object.fromEntries(sources), ...files },
    { git: false, name: 'my project' },
  );
  dialect.prepare?.(box);
  return { box, run: (tests = {}, command = dialect.command) => runCheck(box, command, tests, dialect.env) };
}

/** What every adapter must do. Call it inside a `describe`. */
export function followsTheContract(dialect: Dialect) {
  const { passes, fails, exits, isKilled, leavesError } = dialect.bodies;
  const id = (stem, title) => ({ file: dialect.file(stem), name: dialect.name?.(title) ?? title });
  const row = (stem, title, outcome) => `${id(stem, title).file}: ${id(stem, title).name}: ${outcome}`;
  const project = (suites) => projectOf(dialect, suites);
  const red = { alpha: { adds: passes, sums: fails, waits: null }, beta: { sorts: passes } };
  const known = { tolerated: [id('alpha', 'sums')] };

  it('reports each test, and where and why one failed', async () => {
    const result = await project(red).run();
    expect(outcomes(result)).toEqual([
      row('alpha', 'adds', 'passed'),
      row('alpha', 'sums', 'failed'),
      row('alpha', 'waits', 'skipped'),
      row('beta', 'sorts', 'passed'),
    ]);
    expect(result.report).toMatchObject({ runners: [dialect.runner], isComplete: true, canSelect: true });
    expect(exitCode(result)).not.toBe(0);
    const [failure] = failuresOf(result.report);
    expect(failure.message).toContain('wrong total');
    const lines = dialect.source(Object.entries(red.alpha), 'alpha').split('\n');
    expect(lines[failure.line - 1]).toContain('wrong total');
  });

  it('words one failure in a few lines, and keeps a step that fails after it', async () => {
    const { run } = project(red);
    const { digest } = await run();
    expect(digest.match(/wrong total/g)).toHaveLength(1);
    expect(digest).not.toMatch(/adds|Other output/);
    expect(digest.length).toBeLessThan(300);
    expect((await run({}, `${dialect.command}; echo 'would reformat pay.c'; exit 1`)).digest).toContain('reformat');
  });

  it('runs only the files that were asked for', async () => {
    const result = await project(red).run({ only: [dialect.file('beta')] });
    expect(outcomes(result)).toEqual([row('beta', 'sorts', 'passed')]);
    expect(exitCode(result)).toBe(0);
    expect(result.report.isComplete).toBe(true);
  });

  it('exits 0 when none of those files is its own', async () => {
    const result = await project(red).run({ only: [dialect.file('elsewhere')] });
    expect(outcomes(result)).toEqual([]);
    expect(exitCode(result)).toBe(0);
  });

  it('lets the rest of the command run after a tolerated failure', async () => {
    const { box, run } = project(red);
    const result = await run(known, `${dialect.command} && touch linted`);
    expect(box.exists('linted')).toBe(true);
    expect(failuresOf(result.report).map(idOf)).toEqual(known.tolerated);
    expect(result.report.isComplete).toBe(true);
  });

  it('fails for a new failure beside a tolerated one', async () => {
    expect(exitCode(await project({ ...red, beta: { sorts: fails } }).run(known))).not.toBe(0);
  });

  const mishaps = {
    'a file that does not load': dialect.broken,
    'a failing hook': dialect.failingHook,
    'a test that exits': exits && { sorts: exits, follows: passes },
    'a killed process': isKilled && { sorts: isKilled },
    'an unhandled error': leavesError && { sorts: leavesError },
  };
  for (const [mishap, beta] of Object.entries(mishaps).filter(([, suite]) => suite)) {
    it(`does not hide ${mishap} behind a tolerated failure`, async () => {
      const result = await project({ ...red, beta }).run(known);
      const hasOtherFailure = failuresOf(result.report).some(({ file }) => file !== dialect.file('alpha'));
      expect(!result.report?.isComplete || (hasOtherFailure && exitCode(result) !== 0)).toBe(true);
    });
  }

  it.runIf(dialect.bailCommand)('tolerates nothing after a stop at the first failure', async () => {
    const suites = { alpha: { sums: fails, adds: passes }, beta: { sums: fails, sorts: passes } };
    const tolerated = [id('alpha', 'sums'), id('beta', 'sums')];
    const result = await project(suites).run({ tolerated }, dialect.bailCommand);
    expect(exitCode(result)).not.toBe(0);
    expect(result.report.isComplete).toBe(false);
  });
}
