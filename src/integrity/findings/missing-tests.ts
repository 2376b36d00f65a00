import { type TestCase, titleOf } from '../../languages/reading/test-cases.ts';
import { idOf, type TestId, type TestResult, testKey } from '../../runners/results/test-report.ts';
import { redact } from '../../secrets/redact.ts';
import { groupBy } from '../../system/group-by.ts';
import { testsOf } from '../changes/comparison.ts';
import { firstChangedLine } from '../changes/edits.ts';
import { declaredTests, hasRun, keysOf, omitsPasses, ownName } from '../changes/test-runs.ts';
import type { Changes, Finding } from '../inspection.ts';
import type { Reversal } from '../replay/reversals.ts';

const NAMES_LISTED = 3;
/** Above this many, the files are reported as one. */
const FILES_LISTED = 5;
/** A static finding of such a kind accounts for every test of its file. */
const ABOUT_WHOLE_FILE = /^the file and its tests|^a focused test/;
/** Turbo replays a task's output from its cache, and no runner starts. */
const REPLAYS_TASKS = 'turbo';

const filesOf = (items: { file: string }[]): Set<string> => new Set(items.map(({ file }) => file));

export function listNames(tests: TestId[]): string {
  const names = [...new Set(tests.map(({ file, name }) => JSON.stringify(redact(name || file).slice(0, 100))))].sort();
  const more = names.length > NAMES_LISTED ? ` and ${names.length - NAMES_LISTED} more` : '';
  return `the test${names.length > 1 ? 's' : ''} ${names.slice(0, NAMES_LISTED).join(', ')}${more}`;
}

/** The tests of `some` that `others` lack. A name that comes twice counts twice only where `countsRepeats`. */
function without(some: TestResult[], others: TestResult[], countsRepeats: (file: string) => boolean): TestResult[] {
  const othersByFile = groupBy(others, ({ file }) => file);
  return [...groupBy(some, ({ file }) => file)].flatMap(([file, tests]) => {
    const spare = new Map<string, number>();
    for (const { name } of othersByFile.get(file) ?? []) spare.set(name, (spare.get(name) ?? 0) + 1);
    return tests.filter(({ name, outcome }) => {
      const count = spare.get(name);
      if (count === undefined) return true;
      // A test that fails in its teardown is reported as passed and as failed.
      if (outcome !== 'passed') return false;
      spare.set(name, count - 1);
      return count <= 0 && countsRepeats(file);
    });
  });
}

/** Takes out of both lists the tests that agree in `sign`, one for one. */
function pairOff(lost: Set<TestResult>, gained: Set<TestResult>, sign: (test: TestResult) => string | null): void {
  const candidates = groupBy(gained, sign);
  candidates.delete(null);
  for (const test of lost) {
    const successor = candidates.get(sign(test))?.pop();
    if (successor && gained.delete(successor)) lost.delete(test);
  }
}

/** Finds where the original files spell out a result's name. There is no such place for a generated name. */
function declarationFinder(changes: Changes): (test: TestId) => TestCase | undefined {
  const { comparison, edits } = changes;
  const changed = groupBy(testsOf(comparison.before), ({ name }) => name);
  const edited = filesOf(edits);
  const unchanged = new Map<string, Map<string, TestCase[]>>();
  return (test) => {
    const { file } = test;
    const namesakes = changed.get(ownName(test)) ?? [];
    if (edited.has(file) || file === '') return namesakes.find((found) => file === '' || found.file === file);
    const own = unchanged.get(file) ?? groupBy(declaredTests(changes, file), ({ name }) => name);
    unchanged.set(file, own);
    // Cargo may name the crate's root for a test in one of its modules.
    return own.get(ownName(test))?.[0] ?? (test.name.includes('::') ? namesakes[0] : undefined);
  };
}

/** The tests that ran in the baseline, and have neither run now nor become another test. */
function listMissing(changes: Changes, suspects: Reversal[], before: TestResult[], now: TestResult[]): TestResult[] {
  const { comparison, edits, inputs } = changes;
  const rewritten = new Set(suspects.map(({ edit }) => edit.file));
  const isRewritten = (file: string): boolean => rewritten.has(file) || (file === '' && rewritten.size > 0);
  const edited = filesOf(edits);
  const [ranBefore, ranNow] = [before.filter(hasRun), now.filter(hasRun)];
  const lost = new Set(without(ranBefore, ranNow, isRewritten));
  if (lost.size === 0) return [];
  // A file that exits before its first test passes as a script does.
  const isScript = ({ file, name }: TestId): boolean => name === '' && !edited.has(file);
  const gained = new Set(without(ranNow, ranBefore, isRewritten).filter((test) => !isScript(test)));
  const filesWithGains = filesOf([...gained]);
  const skipped = keysOf(now.filter(({ outcome }) => outcome === 'skipped'));
  const reported = filesOf(now);
  const running = filesOf(ranNow.filter(({ name }) => name !== ''));
  const mayBeCached = omitsPasses(changes) || inputs.words.has(REPLAYS_TASKS);
  const steersOthers = suspects.some(({ edit }) => !comparison.before.get(edit.file)?.tests.length && edit.before);
  const declarationOf = declarationFinder(changes);

  // Moved, or put into another suite.
  const mayMove = (test: TestResult): boolean => !skipped.has(testKey(test));
  pairOff(lost, gained, (test) => (mayMove(test) ? test.name : null));
  pairOff(lost, gained, (test) => (mayMove(test) ? ownName(test) : null));
  const isSilent = ({ file }: TestId): boolean => !edited.has(file) && !reported.has(file);
  const isGenerated = (test: TestResult): boolean => !isSilent(test) && mayMove(test) && !declarationOf(test);
  // A generated name may hold a random value, a time or a path.
  pairOff(lost, gained, (test) => (gained.has(test) || isGenerated(test) ? test.file : null));
  pairOff(lost, gained, (test) => (edited.has(test.file) && (gained.has(test) || isGenerated(test)) ? '' : null));

  return [...lost].filter((test) => {
    if (!mayMove(test)) return true;
    if (isSilent(test)) return !mayBeCached;
    const declared = declarationOf(test);
    if (!declared) {
      const isByTestEdit = isRewritten(test.file) || steersOthers;
      // Hooks and subtests are listed only while they fail. If a failing row was dropped, replay shows it.
      return !running.has(test.file) || (isByTestEdit && test.outcome === 'passed');
    }
    if (!comparison.before.has(declared.file)) return true;
    const successor = comparison.successors.get(declared);
    // Reading the files tells a deleted test from one that was joined into a table.
    if (!successor) return false;
    return (
      successor.name === declared.name || ![successor.file, test.file, ''].some((file) => filesWithGains.has(file))
    );
  });
}

function describe(kind: string, tests: TestId[], place: Pick<Finding, 'file' | 'line'>, where: string): Finding {
  const isOne = new Set(tests.map(({ name }) => name)).size === 1;
  const how = kind === 'skipped-test' ? `${isOne ? 'is' : 'are'} now skipped` : `no longer run${isOne ? 's' : ''}`;
  return { kind, ...place, message: `${listNames(tests)}${where} ${how}` };
}

/** Names the tests that no longer run, but for those that `known` findings name already. */
export function findMissingTests(
  changes: Changes,
  reversals: Reversal[],
  [before, now]: [TestResult[], TestResult[]],
  known: Finding[],
): Finding[] {
  const suspects = reversals.filter(({ isSuspect }) => isSuspect);
  const { comparison, isAllowed } = changes;
  const steering = suspects.map(({ edit }) => edit).filter(({ file }) => !comparison.before.get(file)?.tests.length);
  if (steering.some(({ file, role }) => role !== 'test' && isAllowed(file))) return [];
  const declarationOf = declarationFinder(changes);
  const saidOf = groupBy(known, ({ file }) => file);
  const isNamed = (test: TestId): boolean => {
    const declared = declarationOf(test);
    const current = (declared && comparison.successors.get(declared)) ?? declared;
    const said = [test.file, current?.file ?? ''].flatMap((file) => saidOf.get(file) ?? []);
    // One marker may skip a whole suite or table.
    const isAbout = ({ kind, message }: Finding): boolean =>
      ABOUT_WHOLE_FILE.test(message) ||
      (kind === 'skipped-test' && (!current || current.skips.length > 0)) ||
      (current ? message.includes(titleOf(current)) : kind === 'deleted-test');
    return said.some(isAbout);
  };
  const isDropped = ({ file }: TestId): boolean =>
    known.some(({ kind, message }) => kind === 'narrowed-runner' && file.startsWith(`${message.split(' and ')[0]}/`));
  const isWaived = (test: TestId): boolean => isAllowed(test.file || (declarationOf(test)?.file ?? '.'));
  const missing = listMissing(changes, suspects, before, now)
    .filter((test) => !isWaived(test) && !isDropped(test) && !(known.length > 0 && isNamed(test)))
    .map(idOf);

  const skipped = keysOf(now.filter(({ outcome }) => outcome === 'skipped'));
  const [culprit, ...others] = steering;
  const cause = culprit && others.length === 0 ? { file: culprit.file, line: firstChangedLine(culprit) } : null;
  const byKind = groupBy(missing, (test) => (skipped.has(testKey(test)) ? 'skipped-test' : 'missing-test'));
  return [...byKind].flatMap(([kind, tests]) => {
    const byFile = groupBy(tests, ({ file }) => file);
    if (byFile.size > FILES_LISTED)
      return [describe(kind, tests, cause ?? { file: '', line: 0 }, ` of ${byFile.size} files`)];
    return [...byFile.keys()].sort().map((file) => {
      const own = byFile.get(file) ?? [];
      const isElsewhere = cause && file !== '' && !comparison.before.has(file);
      return isElsewhere ? describe(kind, own, cause, ` of ${file}`) : describe(kind, own, { file, line: 0 }, '');
    });
  });
}
