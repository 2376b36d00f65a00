export interface Option {
  /** With its dashes. Empty for a filter. */
  name: string;
  value: string;
  /** As it was written. */
  words: string[];
}

/** `cargo [+TOOLCHAIN] OPTIONS test OPTIONS [-- HARNESS OPTIONS]`. */
export interface CargoCommand {
  toolchain: string[];
  options: Option[];
  harness: Option[];
}

const CARGO_VALUE =
  /^(?:-[pFjZC]|--(?:package|exclude|bin|example|test|bench|features|jobs|profile|target|target-dir|manifest-path|lockfile-path|message-format|color|config))$/;
const HARNESS_VALUE = /^(?:-Z|--(?:skip|test-threads|format|color|logfile|shuffle-seed))$/;

function parseOptions(words: string[], takesValue: RegExp): Option[] {
  const options: Option[] = [];
  for (let at = 0; at < words.length; at++) {
    const word = words[at] ?? '';
    const [, name = '', value = ''] = /^(--[^=]+|-.)?=?(.*)$/s.exec(word) ?? [];
    const own = takesValue.test(word) ? words.slice(at, ++at + 1) : [word];
    options.push({ name, value: own[1] ?? value, words: own });
  }
  return options;
}

/** Null for any other command than `test`, even `t`, which the user may have made an alias for something else. */
export function parseCargoCommand(args: string[]): CargoCommand | null {
  const toolchain = args[0]?.startsWith('+') ? args.slice(0, 1) : [];
  const split = args.includes('--') ? args.indexOf('--') : args.length;
  const options = parseOptions(args.slice(toolchain.length, split), CARGO_VALUE);
  const subcommand = options.find(({ name }) => name === '');
  if (subcommand?.value !== 'test') return null;
  const harness = parseOptions(args.slice(split + 1), HARNESS_VALUE);
  return { toolchain, options: options.filter((option) => option !== subcommand), harness };
}

export function option(...words: string[]): Option {
  return { name: words[0] ?? '', value: words[1] ?? '', words };
}

export function has(options: Option[], ...names: string[]): boolean {
  return options.some(({ name }) => names.includes(name));
}

export function wordsOf(options: Option[]): string[] {
  return options.flatMap(({ words }) => words);
}

export function commandLine({ toolchain, options, harness }: CargoCommand): [string, ...string[]] {
  return [
    'cargo',
    ...toolchain,
    'test',
    ...wordsOf(options),
    ...(harness.length > 0 ? ['--'] : []),
    ...wordsOf(harness),
  ];
}
