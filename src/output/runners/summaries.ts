/** A line in which a test runner states its totals. */
export interface Summary {
  runner: string;
  /** A whole line, without capture groups. Its numbers are read by the words beside them. */
  line: RegExp;
  /**
   * - `opens`: the runner's other lines may follow.
   * - `follows`: too plain to be believed, unless the runner has opened.
   * - `amends`: follows, and its tests were already counted as passed.
   * - `closes`: the runner has finished.
   * - `withholds`: the runner will not say how many passed, so there is no right count.
   */
  role?: 'opens' | 'follows' | 'amends' | 'closes' | 'withholds';
  /** What to read instead of the line; null if it states no result. */
  means?: string | null;
  /** A runner that quotes this one's summaries in its own output. */
  quotedBy?: string;
}

const NOTHING = '0 passed';

export const SUMMARIES: Summary[] = [
  { runner: 'vitest', line: / +Tests {2}(?:no tests|\d+ [a-z |\d]{1,120} \(\d+\))/ },
  { runner: 'vitest', line: /No test files found, exiting with code \d/, means: NOTHING },
  { runner: 'jest', line: /Tests: +(?:\d+ [a-z]+, ){0,6}\d+ total/ },
  { runner: 'jest', line: /No tests found(?:, exiting with code \d| related to files .*)/, means: NOTHING },
  { runner: 'node', line: /[#ℹ] (?:pass|fail|cancelled|skip|skipped|todo) +\d+/ },
  { runner: 'node', line: /# \{ total: \d+(?:, [a-z]+: \d+){0,5} \}/ },
  { runner: 'mocha', line: / {2}\d+ passing \(\d+m?[smh]\)/, role: 'opens' },
  { runner: 'mocha', line: / {2}\d+ (?:pending|failing)/, role: 'follows' },
  { runner: 'ava', line: / {2}\d+ (?:tests? (?:passed|skipped|todo)|known failures?)/ },
  { runner: 'ava', line: / {2}\d+ tests? failed/, role: 'withholds' },
  { runner: 'bun', line: / \d+ (?:pass|fail|skip|todo|filtered out)/ },
  { runner: 'deno', line: /(?:ok|FAILED) \| \d+ passed(?: \(\d+ steps?\))? \| \d+ failed.*/ },
  { runner: 'playwright', line: /Running \d+ tests? using \d+ workers?.*/, role: 'opens', means: null },
  {
    runner: 'playwright',
    line: / {2}\d+ (?:passed \([\d.]+m?[smh]\)|failed|flaky|skipped|interrupted|did not run)/,
    role: 'follows',
  },
  {
    runner: 'pytest',
    line: /(?:=+ )?(?:no tests ran|\d+ (?:passed|failed|skipped|deselected|xfailed|xpassed|warnings?|errors?)(?:, \d+ [a-z ]{1,20}){0,10}) in [\d.]+(?:s| seconds)(?: \([\d:]+\))?(?: =+)?/,
  },
  { runner: 'unittest', line: /Ran \d+ tests? in [\d.]+s/, role: 'opens' },
  { runner: 'unittest', line: /(?:OK|FAILED) \([a-z ]+=\d[a-z\d ,=]*\)/, role: 'amends' },
  { runner: 'cargo', line: /test result: (?:ok|FAILED)\. \d+ passed; .*/, quotedBy: 'nextest' },
  { runner: 'nextest', line: / +Starting \d+ tests? across \d+ binar.*/, role: 'opens', means: null },
  { runner: 'nextest', line: / +Summary \[ *[\d.]+s\] [\d/]+ tests? run: .*/, role: 'closes' },
  {
    runner: 'maven',
    line: /(?:\[[A-Z]+\] )?Tests run: \d+, Failures: \d+, Errors: \d+, Skipped: \d+(?:, Flakes: \d+)?/,
  },
  { runner: 'maven', line: /(?:\[INFO\] )?(?:No tests to run|Tests are skipped)\./, means: NOTHING },
  { runner: 'rspec', line: /\d+ examples?, \d+ failures?(?:, \d+ [a-z ]+){0,2}/ },
  { runner: 'minitest', line: /\d+ (?:runs|tests), \d+ assertions, \d+ failures, \d+ errors(?:, \d+ [a-z]+){1,3}/ },
  {
    runner: 'bats, ExUnit',
    line: /(?:\d+ doctests?, )?\d+ tests?, \d+ failures?(?:, \d+ [a-z ]+){0,3}(?: in \d+ seconds)?/,
  },
  { runner: 'jasmine', line: /\d+ specs?, \d+ failures?(?:, \d+ pending specs?)?/ },
  { runner: 'phpunit', line: /OK \(\d+ tests?, \d+ assertions?\)|Tests: \d+, Assertions: \d[\w ,:]*\./ },
  { runner: 'phpunit', line: /No tests executed!/, means: NOTHING },
  { runner: 'dotnet', line: /(?:Passed|Failed|Skipped)! +- Failed: +\d+, Passed: .*|Test summary: total: \d+, .*/ },
  { runner: 'dotnet', line: /No test (?:is available in|matches the given testcase filter) .*/, means: NOTHING },
  {
    runner: 'ctest',
    line: /\d+% tests passed(?:, \d+ tests failed)? out of \d+/,
    role: 'opens',
  },
  { runner: 'ctest', line: /\t *\d+ - .* \(Skipped\)/, role: 'amends', means: '1 skipped' },
  { runner: 'ctest', line: /\t *\d+ - .* \(Disabled\)/, role: 'follows', means: '1 skipped' },
  { runner: 'ctest', line: /No tests were found!!!/, means: NOTHING },
];
