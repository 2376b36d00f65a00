import { TEST_PROGRAMS } from '../../runners/runners.ts';
import { type SimpleCommand, simpleCommands } from '../../shell/simple-commands.ts';
import { memoize } from './memoize.ts';

export interface Step {
  /** As typed, without redirections. */
  text: string;
  /** From the program on, without assignments and wrappers. */
  words: string[];
  program: string;
  /** A `query` answers with its exit code, a `look` changes nothing, an `edit` changes files. */
  kind: 'query' | 'look' | 'edit' | 'run';
  /** The last `cd` before it. */
  dir: string | undefined;
  /** The whole command's exit 0 proves this step's: no pipe or `||` hides it. */
  decides: boolean;
}

/** Most commands are plain words. Not parsing those keeps a pass over a long bus quick. */
const PLAIN = /^[\w./:=@,+-]+(?: [\w./:=@,+-]+)*$/;
const PREFIX = /^(?:\w+=|(?:env|time|sudo|nice|exec|timeout|xargs|\d+[smh]?)$|-)/;
const SCRATCH_FILE = /^(?:\/dev\/|\/tmp\/|\$\{?TMP)|\.(?:log|out)$/;

const names = (list: string): Set<string> => new Set(list.split(' '));
const QUERIES = names('grep egrep fgrep zgrep rg ag ack test [ [[ diff cmp which type command hash pgrep pidof lsof');
const LOOKS = names(
  'ls cat head tail less wc find fd tree stat file du df ps pwd echo printf true sleep date sed awk jq cut tr sort uniq nl tee cd pushd export set printenv whoami',
);
const EDITS = names('mv cp rm touch mkdir ln chmod patch apply_patch');
const GIT_QUERIES = names('grep diff check-ignore merge-base show-ref');
const GIT_LOOKS = names('status log show blame ls-files rev-parse branch');
const GIT_EDITS = names('apply restore checkout stash revert reset');

export function baseName(file: string): string {
  const end = /[\\/]$/.test(file) ? file.length - 1 : file.length;
  return file.slice(Math.max(file.lastIndexOf('/', end - 1), file.lastIndexOf('\\', end - 1)) + 1, end);
}

function kindOf(program: string, words: string[], writes: boolean): Step['kind'] {
  if (program === 'git') {
    const action = words.find((word, at) => at > 0 && !word.startsWith('-') && words[at - 1] !== '-C') ?? '';
    if (GIT_QUERIES.has(action)) return 'query';
    return GIT_LOOKS.has(action) ? 'look' : GIT_EDITS.has(action) ? 'edit' : 'run';
  }
  if ((program === 'sed' || program === 'perl') && words.some((word) => /^-p?i|^--in-place/.test(word))) return 'edit';
  if (QUERIES.has(program)) return 'query';
  if (LOOKS.has(program) || program === '') return writes ? 'edit' : 'look';
  return EDITS.has(program) ? 'edit' : 'run';
}

function toStep(typed: string[], writes = false, dir?: string, decides = true): Step {
  const start = typed.findIndex((word) => !PREFIX.test(word));
  const words = start < 0 ? [] : typed.slice(start);
  const program = baseName(words[0] ?? '');
  return { text: typed.join(' '), words, program, kind: kindOf(program, words, writes), dir, decides };
}

function stepOf({ node, cds, decides }: SimpleCommand): Step {
  const typed = [...node.prefix, ...(node.name ? [node.name] : []), ...node.suffix].flatMap((part) => {
    // A here-document tells one script from another.
    if (part.type === 'HereDoc') return `<<${part.delimiter?.text}\n${part.body.text}${part.delimiter?.value}`;
    if ('text' in part) return part.text;
    return part.operator.startsWith('<') ? (part.target?.text ?? []) : [];
  });
  const writes = node.redirects.some(
    (each) =>
      each.type === 'Redirect' && /^&?>[>|]?$/.test(each.operator) && !SCRATCH_FILE.test(each.target?.value ?? ''),
  );
  return toStep(typed, writes, cds.at(-1), decides);
}

export const stepsOf = memoize((command): Step[] => {
  if (PLAIN.test(command)) return [toStep(command.split(' '))];
  return simpleCommands(command)
    .filter(({ words, capturedBy }) => words[0] !== 'cd' && capturedBy !== 'substitution')
    .map(stepOf);
});

export function operandsOf({ words }: Step): string[] {
  return words.slice(1).filter((word) => !word.startsWith('-') && word !== 'run');
}

/** The step that a failure of the whole command is put down to. */
export function mainStep(steps: Step[]): Step | undefined {
  return steps.findLast(({ kind }) => kind === 'run') ?? steps.at(-1);
}

const CHECK_WORD = new RegExp(
  String.raw`(?:^|[\s/:._-])(?:${TEST_PROGRAMS.join('|')}|tests?|specs?|lint|typecheck|check|verify|build|compile|vet|clippy|e2e|tsc|eslint|mypy|pyright|make|mvnw?|gradlew?|gcc|clang|javac|rustc)(?:$|[\s/:._-])`,
);

/** Tests, linters and compilers: being red is a normal part of working with them. */
export function isCheck(step: Step): boolean {
  return step.kind === 'run' && CHECK_WORD.test(step.text);
}
