import type { CargoCommand, Option } from './arguments.ts';

const DOTS_PER_LINE = 87;
const MARKS: Record<string, string> = { ok: '.', ignored: 'i' };
/** Cargo aligns its status words to the right of twelve columns. */
const STATUS =
  /^(?=.{12} \S) *(?:Compiling|Finished|Running|Doc-tests|Download(?:ing|ed)|Updating|Locking|Adding|Blocking) /;
const CARGO_WARNING = /^warning: (?:`.*` \(.*\) generated \d+ warning|build failed, waiting)/;

export interface Quiet {
  /** `-q` hides which binary runs and which tests pass, so this is the command without it. */
  command: CargoCommand;
  /** What a line would have been under `-q`; `plain` is the line without colours. Null if the command is not quiet. */
  render: ((line: string, plain: string) => string) | null;
}

export function withoutQuiet(command: CargoCommand): Quiet {
  const isQuiet = ({ name, value }: Option): boolean =>
    name === '--quiet' || (name === '-q' && value === '') || (name === '--format' && value === 'terse');
  const hidesStatus = command.options.some(isQuiet);
  if (!hidesStatus && !command.harness.some(isQuiet)) return { command, render: null };
  const loud = (options: Option[]): Option[] => options.filter((option) => !isQuiet(option));
  let [total, done, column] = [0, 0, 0];
  let isResultPending = false;

  function mark(name: string, outcome: string): string {
    const symbol = MARKS[outcome];
    const progress = !symbol && column > 0 ? ` ${done}/${total}\n` : '';
    done++;
    column = symbol ? (column + 1) % DOTS_PER_LINE : 0;
    if (!symbol) return `${progress}${name} --- FAILED\n`;
    return column === 0 ? `${symbol} ${done}/${total}\n` : symbol;
  }

  let name = '';
  function render(line: string, plain: string): string {
    if (hidesStatus && (STATUS.test(plain) || CARGO_WARNING.test(plain))) return '';
    const count = /^running (\d+) tests?$/.exec(plain)?.[1];
    if (count && done >= total) [total, done, column] = [Number(count), 0, 0];
    if (done >= total) return line;
    const started = /^test (.+?)(?: - (?:should panic|compile fail|compile))? \.\.\. (.*)$/.exec(plain);
    name = started?.[1] ?? name;
    // A test whose output is not captured prints it between its name and its outcome.
    const rest = started?.[2] ?? plain;
    const outcome = started || isResultPending ? /^(ok$|FAILED$|ignored)/.exec(rest)?.[1] : undefined;
    isResultPending = !outcome && (started !== null || isResultPending);
    return outcome ? mark(name, outcome) : started ? `${rest}\n` : line;
  }
  return { command: { ...command, options: loud(command.options), harness: loud(command.harness) }, render };
}
