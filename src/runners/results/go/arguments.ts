export interface Flag {
  /** Without dashes and without `test.`. */
  name: string;
  value: string;
  /** As it was written. */
  words: string[];
}

/** `go [-C DIR] test FLAGS PACKAGES FLAGS [-args …]`. */
export interface GoCommand {
  /** `-C DIR`, which has to come first. */
  folder: string[];
  flags: Flag[];
  packages: string[];
  /** What only the test binary reads. */
  rest: string[];
}

const names = (list: string): Set<string> => new Set(list.split(' '));
const SWITCHES = names(
  'a artifacts asan benchmem buildvcs c cover failfast fullpath h help json linkshared modcacherw msan n race short trimpath v work x',
);
const TAKES_VALUE = names(
  'C asmflags bench benchtime blockprofile blockprofilerate buildmode compiler count covermode coverpkg coverprofile cpu cpuprofile exec fuzz fuzzminimizetime fuzztime gccgoflags gcflags installsuffix ldflags list memprofile memprofilerate mod modfile mutexprofile mutexprofilefraction o outputdir overlay p parallel pgo pkgdir run shuffle skip tags timeout toolexec trace vet',
);

export function parseFlags(words: string[]): GoCommand {
  const command: GoCommand = { folder: [], flags: [], packages: [], rest: [] };
  let arePackagesOver = false;
  let at = 0;
  for (; at < words.length; at++) {
    const word = words[at] ?? '';
    const [, name, value] = /^--?(?:test\.)?([^-=][^=]*)(?:=(.*))?$/s.exec(word) ?? [];
    if (word === '--' || name === 'args' || (!name && arePackagesOver)) break;
    if (!name) {
      command.packages.push(word);
      continue;
    }
    const isKnown = SWITCHES.has(name) || TAKES_VALUE.has(name);
    // Go leaves an unknown flag, and the word after it, to the test binary.
    const takesNext = value === undefined && (isKnown ? TAKES_VALUE.has(name) : /^[^-]/.test(words[at + 1] ?? '-'));
    const own = words.slice(at, at + (takesNext ? 2 : 1));
    if (name === 'C') command.folder.push(...own);
    else command.flags.push({ name, value: value ?? own[1] ?? 'true', words: own });
    arePackagesOver ||= !isKnown || command.packages.length > 0;
    at += own.length - 1;
  }
  return { ...command, rest: words.slice(at) };
}

/** Null for any other command than `test`. */
export function parseGoCommand(args: string[]): GoCommand | null {
  const at = /^--?C$/.test(args[0] ?? '') ? 2 : Number(/^--?C=/.test(args[0] ?? ''));
  return args[at] === 'test' ? parseFlags(args.toSpliced(at, 1)) : null;
}
