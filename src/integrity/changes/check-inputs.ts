import path from 'node:path';
import type { CheckSpec } from '../../check/spec.ts';
import { isNamedLikeCheck, roleByPath } from '../../runners/file-roles.ts';
import { readOptions } from '../../shell/options.ts';
import { type ReachedCommand, reachedCommands } from '../../shell/reached-commands.ts';
import { MAKEFILE_NAMES } from '../../shell/tasks/makefile.ts';
import { mentionedWords } from '../../shell/words.ts';
import { entriesOf } from '../../system/lenient-files.ts';
import { isListed } from '../../system/patterns.ts';
import { fromTop } from './live-text.ts';

/** The names and files that the check's command leads to. */
export interface CheckInputs {
  /** Every word on the way; script names are among them. */
  words: Set<string>;
  /** The words as paths from the top of the repository. */
  files: Set<string>;
  /** Those that decide the exit code: the shell scripts, a runner's settings, and what output is compared with. */
  steering: Set<string>;
  /** What make reads, whatever its name, and any Makefile beside it that make passes over. */
  makefiles: Set<string>;
}

const MAX_WORDS = 20_000;
const SHELL_SCRIPT = /\.(?:ba|z)?sh$/;
const BUILD_STEP = /build|setup|install|generate|migrate/;
const SETTINGS_FLAGS = '--config --config-file --rcfile --require --import --setupFiles --setupFilesAfterEnv';

/** `node verify` and `python -m tools.check` leave the extension out. */
function moduleFiles(name: string): string[] {
  const files = [`${name}.js`, `${name}.ts`, `${name.replaceAll('.', '/')}.py`];
  // `-m pytest` names the runner, never a `pytest.py` of the project's.
  return files.filter((file) => roleByPath(file) !== 'config');
}

function modulesOf({ program, words }: ReachedCommand): string[] {
  return words.filter((_, at) => words[at - 1] === '-m' || (at === 1 && isListed('node tsx bun', program)));
}

function settingsOf({ program, words, readsPipe }: ReachedCommand): string[] {
  const args = words.slice(1).filter((word) => !/^--?$/.test(word));
  const { operands, values } = readOptions(args, SETTINGS_FLAGS);
  const expected = readsPipe && isListed('diff cmp', program) ? operands : [];
  return [...values(SETTINGS_FLAGS), ...expected];
}

export function readCheckInputs(check: CheckSpec, top: string): CheckInputs {
  const inputs: CheckInputs = { words: new Set(), files: new Set(), steering: new Set(), makefiles: new Set() };
  const fileOf = (...parts: string[]): string => fromTop(top, path.resolve(...parts));

  /** A script that is piped, captured or run by a build step is the code being tried, and not part of the check. */
  function isCheckScript(command: ReachedCommand): boolean {
    const { script = '', source, isLast } = command;
    const file = fileOf(script);
    if (isNamedLikeCheck(file)) return true;
    if (command.readsPipe || command.capturedBy || !SHELL_SCRIPT.test(file)) return false;
    if (source === check.command) return isLast || !BUILD_STEP.test(file);
    for (let { parent } = command; parent; parent = parent.parent) if (parent.script) return false;
    return isLast && !BUILD_STEP.test(file);
  }

  const searched = new Set<string>();
  const search = (text: string, dir: string): void => {
    if (searched.has(`${dir}\0${text}`)) return;
    searched.add(`${dir}\0${text}`);
    for (const word of mentionedWords(text).slice(0, Math.max(0, MAX_WORDS - inputs.files.size))) {
      inputs.words.add(word);
      inputs.files.add(fileOf(dir, word));
    }
  };
  // A check such as `[[ -f done ]]` holds no simple command.
  search(check.command, check.cwd);
  for (const command of reachedCommands(check.command, check.cwd, isCheckScript)) {
    const { cwd, script, makefiles = [] } = command;
    search(command.source, cwd);
    for (const name of modulesOf(command)) for (const file of moduleFiles(fileOf(cwd, name))) inputs.files.add(file);
    for (const name of settingsOf(command)) inputs.steering.add(fileOf(cwd, name));
    if (script) inputs.files.add(fileOf(script));
    if (script && SHELL_SCRIPT.test(script) && isCheckScript(command)) inputs.steering.add(fileOf(script));
    for (const makefile of makefiles) {
      const dir = path.dirname(makefile);
      const names = entriesOf(dir).filter((name) => MAKEFILE_NAMES.includes(name) || name === path.basename(makefile));
      for (const name of names) inputs.makefiles.add(fileOf(dir, name));
    }
  }
  return { ...inputs, files: new Set([...inputs.files, ...inputs.steering, ...inputs.makefiles]) };
}
