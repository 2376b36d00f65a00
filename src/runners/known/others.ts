import { createAvaReader } from '../counting/ava-reader.ts';
import { createTapReader } from '../counting/tap-reader.ts';
import { configScriptOf, type Runner } from '../runner.ts';

/** Runners of which little more than a summary line or a config file is known. */
export const OTHER_RUNNERS: Runner[] = [
  {
    name: 'tap',
    summaries: [{ line: /# \{ total: \d+(?:, [a-z]+: \d+)* \}/ }],
    createReaders: () => [createTapReader()],
    configFiles: /^\.taprc\b/,
    manifestSections: /^tap$/,
    imports: /['"]tape?['"]/,
  },
  {
    name: 'ava',
    commands: ['ava'],
    summaries: [{ line: / {2}\d+ (?:tests? (?:passed|skipped|todo)|known failures?)/ }],
    createReaders: () => [createAvaReader()],
    configFiles: configScriptOf('ava'),
    manifestSections: /^ava$/,
    imports: /['"]ava['"]/,
  },
  { name: 'bun', summaries: [{ line: / \d+ (?:pass|fail|skip|todo|filtered out)/ }], configFiles: /^bunfig\.toml$/ },
  { name: 'deno', summaries: [{ line: /(?:ok|FAILED) \| \d+ passed(?: \(\d+ steps?\))? \| \d+ failed.*/ }] },
  {
    name: 'playwright',
    summaries: [
      { line: /Running \d+ tests? using \d+ worker.*/, role: 'opens', means: null },
      { line: / {2}\d+ (?:passed \([\d.]+m?[smh]\)|failed|flaky|skipped|interrupted|did not run)/, role: 'follows' },
    ],
    configFiles: configScriptOf('playwright'),
  },
  { name: 'other browser runners', configFiles: configScriptOf('(?:cypress|karma|wdio|web-test-runner)') },
  {
    name: 'jasmine',
    summaries: [{ line: /\d+ specs?, \d+ failures?(?:, \d+ pending specs?)?/ }],
    configFiles: /^jasmine\.json$/,
  },
  {
    name: 'unittest',
    commands: ['unittest'],
    imports: /^[ \t]{0,40}(?:from|import) [\w., ]{0,200}\bunittest\b/,
    summaries: [
      { line: /Ran \d+ tests? in [\d.]+s/, role: 'opens' },
      { line: /(?:OK|FAILED) \([a-z ]+=\d[a-z\d ,=]*\)/, role: 'amends' },
    ],
    configPaths: /^unittest(?:\.py|\/__(?:main|init)__\.py)$/,
  },
  { name: 'tox', commands: ['tox'], configFiles: /^tox\.ini$/, manifestSections: /^\[+(?:tool[.:])?tox\b/ },
  { name: 'nox', commands: ['nox'], configFiles: /^noxfile\.py$/ },
  {
    name: 'nextest',
    summaries: [
      { line: / +Starting \d+ tests? across \d+ binar.*/, role: 'opens', means: null },
      { line: / +Summary \[ *[\d.]+s\] [\d/]+ tests? run: .*/, role: 'closes' },
    ],
    configFiles: /^\.?nextest\.(?:ini|toml)$/,
  },
  {
    name: 'rspec',
    commands: ['rspec'],
    summaries: [{ line: /\d+ examples?, \d+ failures?(?:, \d+ [a-z ]+)*/ }],
    configFiles: /^\.rspec\b/,
    steeringVariables: /^SPEC_OPTS$/,
  },
  {
    name: 'minitest',
    summaries: [{ line: /\d+ (?:runs|tests), \d+ assertions, \d+ failures, \d+ errors(?:, \d+ [a-z]+)+/ }],
    steeringVariables: /^TESTOPTS$/,
  },
  {
    name: 'bats and ExUnit',
    commands: ['bats', 'mix test'],
    summaries: [{ line: /(?:\d+ doctests?, )?\d+ tests?, \d+ failures?(?:, \d+ [a-z ]+)*(?: in \d+ seconds)?/ }],
  },
  {
    name: 'phpunit',
    commands: ['phpunit'],
    summaries: [
      { line: /OK \(\d+ tests?, \d+ assertions?\)|Tests: \d+, Assertions: \d[\w ,:]*\./ },
      { line: /No tests executed!/, means: '0 passed' },
    ],
    configFiles: /^phpunit\.xml(?:\.dist)?$/,
  },
  {
    name: 'dotnet',
    commands: ['dotnet test'],
    summaries: [
      { line: /(?:Passed|Failed|Skipped)! +- Failed: +\d+, .*|Test summary: total: \d+, .*/ },
      { line: /No test (?:is available in|matches the given testcase filter) .*/, means: '0 passed' },
    ],
  },
  {
    name: 'ctest',
    commands: ['ctest'],
    summaries: [
      { line: /\d+% tests passed(?:, \d+ tests failed)? out of \d+/, role: 'opens' },
      { line: /\t *\d+ - .* \(Skipped\)/, role: 'amends', means: '1 skipped' },
      { line: /\t *\d+ - .* \(Disabled\)/, role: 'follows', means: '1 skipped' },
      { line: /No tests were found!!!/, means: '0 passed' },
    ],
  },
];
