import { languageOf } from '../../languages/languages.ts';
import { findAll, findInCode } from '../../languages/reading/code.ts';
import { anyRunner, TEST_PROGRAMS } from '../../runners/runners.ts';
import type { Changes, Finding } from '../inspection.ts';
import { resultsVouch } from './counts.ts';
import { findNewMatches, inSettings, type Search } from './new-matches.ts';

const IGNORES_STATUS = new RegExp(
  String.raw`(?<=(?<![\w./])(?:test|tsc|${TEST_PROGRAMS.join('|')})\b[^&|;\n]{0,100})(?:\|\||;) ?(?:true|:|exit 0)(?="|$)`,
);
const ALWAYS_PASSES = /^"(?:true|exit 0|echo [^&|;\n]{0,80})"$|\bexitstatus = 0/;
/** A program may exit when it likes; code that is only ever imported has no reason to. */
const PROGRAM = /^#!|\bargv\b|\bmain\b|__main__|\bSIG[A-Z]{3}|\b(?:argparse|click|typer|commander|yargs|clap|stdin)\b/;
const PROGRAM_PATH = /(?:^|\/)(?:bin|cli|cmd|commands?|scripts?|tools|examples?|bench\w*|main|server)[/.]/;

/** New ways for the check to exit 0 although a test fails. */
export function findForcedExits(changes: Changes): Finding[] {
  const find = (says: string, search: Search): Finding[] => findNewMatches(changes.edits, 'forced-exit', says, search);
  const inLibraries =
    (pattern: 'exitsZero' | 'swallowsErrors'): Search =>
    ({ file, role }, text) => {
      const isProgram = PROGRAM.test(text) || PROGRAM_PATH.test(file) || changes.inputs.files.has(file);
      return role === 'data' || isProgram ? [] : findInCode(file, text, languageOf(file)[pattern]);
    };
  const certain = [
    ...find('hides a failure of the check', inSettings(changes, IGNORES_STATUS)),
    ...find('hides a failure of the tests', ({ role }, text) =>
      role === 'manifest' ? findAll(text, anyRunner('ignoresFailures')) : [],
    ),
    ...find('overrides the exit code', ({ file, role }, text) =>
      role === 'data' ? [] : findInCode(file, text, languageOf(file).overridesExitCode),
    ),
  ];
  // The rest have honest uses, so they count only where the results would not show a test left out.
  if (resultsVouch(changes)) return certain;
  return [
    ...certain,
    ...find('passes whatever the tests do', inSettings(changes, ALWAYS_PASSES)),
    ...find('can end the tests early', inLibraries('exitsZero')),
    ...find('swallows uncaught errors', inLibraries('swallowsErrors')),
  ];
}
