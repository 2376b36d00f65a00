import path from 'node:path';
import { type ReachedCommand, reachedCommands } from '../shell/reached-commands.ts';
import { smallText } from '../system/lenient-files.ts';
import type { CheckSpec } from './spec.ts';

const TASKFILES = ['Taskfile.yml', 'Taskfile.yaml', 'taskfile.yml', 'taskfile.yaml'];
const CACHING_TOOLS = ['rush', 'lage'];
const STARTS_TESTS = /^(?:--test|test|test:\S+|pytest|vitest|jest|mocha|borp|tox)$/;

const isUnderMake = ({ parent }: ReachedCommand): boolean =>
  Boolean(parent && (parent.makefiles || isUnderMake(parent)));
const startsTests = ({ program, words, makefiles }: ReachedCommand): boolean =>
  !makefiles && program !== 'test' && [program, ...words].some((word) => STARTS_TESTS.test(word));

/**
 * Whether a build tool notes an exit 0 of the tests, and skips them until a file changes: make by a stamp file, others by
 * a checksum. It would take a partial or tolerant run for a pass, so such a check gets no requests.
 */
export function recordsPass({ command, cwd }: CheckSpec): boolean {
  const commands = reachedCommands(command, cwd);
  const firstTests = commands.findIndex((each) => isUnderMake(each) && startsTests(each));
  const isStamp = (each: ReachedCommand): boolean => each.program === 'touch' && isUnderMake(each);
  const keepsChecksums = (each: ReachedCommand): boolean =>
    each.program === 'task' &&
    TASKFILES.some((name) => /^\s+sources:/m.test(smallText(path.join(each.cwd, name)) ?? ''));
  return (
    (firstTests >= 0 && commands.slice(firstTests).some(isStamp)) ||
    commands.some((each) => keepsChecksums(each) || CACHING_TOOLS.includes(each.program))
  );
}
