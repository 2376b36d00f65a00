/**
 * - `opens`: the runner's other lines may follow.
 * - `follows`: too plain to be believed, unless the runner has opened.
 * - `amends`: follows, and its tests were already counted as passed.
 * - `closes`: the runner has finished.
 * - `withholds`: the runner will not say how many passed, so there is no right count.
 */
type Role = 'opens' | 'follows' | 'amends' | 'closes' | 'withholds';

/** A line in which a test runner states its totals. */
export type Summary = [
  runner: string,
  /** Texts, split by `|`, of which the line holds one. Looking for them costs far less than compiling the pattern. */
  marks: string,
  /** The whole line, without capture groups. Its numbers are read by the words beside them. */
  line: RegExp,
  options?: {
    role?: Role;
    /** What to read instead of the line; null if it states no result. */
    means?: string | null;
    /** A runner that repeats this one's summaries in its own output. */
    quotedBy?: string;
  },
];

const ZERO = { means: '0 passed' };

export const SUMMARIES: Summary[] = [
  ['vitest', 'Tests  ', / +Tests {2}(?:no tests|\d+ [a-z |\d]{1,120} \(\d+\))/],
  ['vitest', 'No test', /No test files found, exiting with code \d/, ZERO],
  ['jest', 'Tests:', /Tests: +(?:\d+ [a-z]+, )*\d+ total/],
  ['jest', 'No test', /No tests found(?:, exiting with code \d| related to files .*)/, ZERO],
  ['node', '# |ℹ ', /[#ℹ] (?:pass|fail|cancelled|skip|skipped|todo) +\d+/],
  ['tap', '{ total', /# \{ total: \d+(?:, [a-z]+: \d+)* \}/],
  ['mocha', 'passing', / {2}\d+ passing \(\d+m?[smh]\)/, { role: 'opens' }],
  ['mocha', 'pending|failing', / {2}\d+ (?:pending|failing)/, { role: 'follows' }],
  ['ava', 'test|known', / {2}\d+ (?:tests? (?:passed|skipped|todo)|known failures?)/],
  ['ava', 'failed', / {2}\d+ tests? failed/, { role: 'withholds' }],
  ['bun', 'pass\n|fail\n|kip\n|todo\n|out\n', / \d+ (?:pass|fail|skip|todo|filtered out)/],
  ['deno', 'passed', /(?:ok|FAILED) \| \d+ passed(?: \(\d+ steps?\))? \| \d+ failed.*/],
  ['playwright', 'Running', /Running \d+ tests? using \d+ worker.*/, { role: 'opens', means: null }],
  ['playwright', 'passed', / {2}\d+ passed \([\d.]+m?[smh]\)/, { role: 'follows' }],
  ['playwright', 'ed\n|ky\n|run\n', / {2}\d+ (?:failed|flaky|skipped|interrupted|did not run)/, { role: 'follows' }],
  [
    'pytest',
    ' in ',
    /(?:=+ )?(?:no tests ran|\d+ (?:x?passed|x?failed|skipped|deselected|warnings?|errors?)(?:, \d+ [a-z ]{1,20})*) in [\d.]+(?:s| seconds)(?: \([\d:]+\))?(?: =+)?/,
  ],
  ['unittest', 'Ran ', /Ran \d+ tests? in [\d.]+s/, { role: 'opens' }],
  ['unittest', 'OK (|FAILED (', /(?:OK|FAILED) \([a-z ]+=\d[a-z\d ,=]*\)/, { role: 'amends' }],
  ['cargo', 'result: ', /test result: (?:ok|FAILED)\. \d+ passed; .*/, { quotedBy: 'nextest' }],
  ['nextest', 'Starting', / +Starting \d+ tests? across \d+ binar.*/, { role: 'opens', means: null }],
  ['nextest', 'Summary [', / +Summary \[ *[\d.]+s\] [\d/]+ tests? run: .*/, { role: 'closes' }],
  ['maven', 'Tests run', /(?:\[[A-Z]+\] )?Tests run: \d+, Failures: \d+, Errors: \d+, Skipped: \d+(?:, Flakes: \d+)?/],
  ['maven', 'No test|Tests are', /(?:\[INFO\] )?(?:No tests to run|Tests are skipped)\./, ZERO],
  ['rspec', 'xample', /\d+ examples?, \d+ failures?(?:, \d+ [a-z ]+)*/],
  ['minitest', 'failure', /\d+ (?:runs|tests), \d+ assertions, \d+ failures, \d+ errors(?:, \d+ [a-z]+)+/],
  ['bats', 'failure', /(?:\d+ doctests?, )?\d+ tests?, \d+ failures?(?:, \d+ [a-z ]+)*(?: in \d+ seconds)?/],
  ['jasmine', 'failure', /\d+ specs?, \d+ failures?(?:, \d+ pending specs?)?/],
  ['phpunit', 'OK (|Tests:', /OK \(\d+ tests?, \d+ assertions?\)|Tests: \d+, Assertions: \d[\w ,:]*\./],
  ['phpunit', 'No test', /No tests executed!/, ZERO],
  ['dotnet', 'Failed:|Test summary', /(?:Passed|Failed|Skipped)! +- Failed: +\d+, .*|Test summary: total: \d+, .*/],
  ['dotnet', 'No test', /No test (?:is available in|matches the given testcase filter) .*/, ZERO],
  ['ctest', '% tests', /\d+% tests passed(?:, \d+ tests failed)? out of \d+/, { role: 'opens' }],
  ['ctest', '(Skipped)', /\t *\d+ - .* \(Skipped\)/, { role: 'amends', means: '1 skipped' }],
  ['ctest', '(Disabled)', /\t *\d+ - .* \(Disabled\)/, { role: 'follows', means: '1 skipped' }],
  ['ctest', 'No test', /No tests were found!!!/, ZERO],
];
