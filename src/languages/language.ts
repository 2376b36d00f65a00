export interface Span {
  start: number;
  end: number;
}

/** A stretch that holds no code. `text` is unquoted, as in JSX. */
export interface Prose extends Span {
  kind: 'comment' | 'string' | 'text';
}

export interface SyntaxFault {
  line: number;
  message: string;
}

/** Finds a project's sources by their stem: the path as an import writes it, without extension or `/index`. */
export interface SourceIndex {
  packages: Set<string>;
  packageOf(file: string): string;
  stemOf(file: string): string;
  at(stem: string): string[];
  endingIn(stem: string): string[];
  inFolder(folder: string): string[];
  /** The sources that a text names, as in `node calc.js`. */
  namedIn(text: string): string[];
  read(file: string): string;
}

/** Gives the project's sources that a file uses. `imports` are the matches of its language's pattern in `text`. */
export type Resolver = (file: string, imports: string[], text: string) => string[];

/** A call, then what follows it once comments and the insides of strings are blank. */
export type CodePattern = [call: RegExp, rest?: RegExp];

/** A tool that checks the form of code. */
export interface Linter {
  /** How its output shows that it found fault. */
  complaint: RegExp;
  /** Silences one complaint. */
  suppression: RegExp;
  /** As a first line, silences it for the whole file. */
  mute: string;
}

/** What realcheck knows about a language. Whatever is left out is not looked for. */
export interface Language {
  sources?: RegExp;
  /** Files in the language that do not count as source code, such as data and build scripts. */
  otherFiles?: RegExp;
  /** Sources that are no part of the product: declarations and tools' settings. */
  notProduct?: RegExp;
  /** The base names of its test files. */
  testFiles?: RegExp;
  /** The program that a `#!` line names. */
  interpreter?: string;

  comment?: RegExp;
  string?: RegExp;
  /** Finds comments and strings exactly. Where it gives null, the two patterns above are used. */
  parse?(file: string, text: string): Prose[] | null;
  /** Comments that a compiler or runner obeys. */
  directive?: RegExp;
  /** Whether a string is documentation, given the text before it. */
  isDocstring?(string: string, before: string): boolean;

  // These are matched with comments and the insides of strings blank.
  test?: RegExp;
  suite?: RegExp;
  assertion?: RegExp;
  /** Ways for a test to fail without an assertion of its own. */
  fails?: RegExp;
  /** The name of a function where it is declared. */
  declaration?: RegExp;
  /** The keyword of a clause that catches errors. */
  handler?: RegExp;
  /** Drops an error without such a clause. */
  dropsError?: RegExp;
  /** Fails because the code is not written. */
  unimplemented?: RegExp;
  /** An object for which every comparison holds. */
  equalsAnything?: RegExp;
  readsStack?: RegExp;
  /** Starts a statement that puts a stand-in in place of a function. */
  mocks?: RegExp;
  /** Switches off the test or suite that it stands in. */
  skip?: RegExp;
  /** The skips that have no condition. */
  outrightSkip?: RegExp;
  /** The whole of a mark under which a test must fail. Without that text it is a plain test. */
  expectsFailure?: RegExp;
  focus?: RegExp;
  exitsZero?: CodePattern;
  overridesExitCode?: CodePattern;
  swallowsErrors?: CodePattern;

  /** How far a test reaches: to the end of its call, its braces or its indented lines. Without it, tests are only counted. */
  extent?: 'call' | 'braces' | 'indent';
  /** A parameter's type stands before its name. */
  typesFirst?: true;
  /** Where lines are indented, what may end a header such as `if x`. */
  opensBlock?: string;
  /** Switches off a whole file. */
  skipFile?: RegExp;
  /** Tests inside source files. */
  embedded?: {
    /** Unit tests usually stand beside the code. */
    isUsual?: true;
    item?: RegExp;
    /** What replaces an item that is taken out. */
    placeholder?: string;
    /** An item with no tests left in it. */
    idle?: RegExp;
    /** A test in a comment. */
    example?: RegExp;
  };

  /** A match at the start of a line must be a whole statement, since a replay may swap it for another. */
  imports?: RegExp;
  resolver?(index: SourceIndex): Resolver;
  /** The name, less its extension, of the file that is imported by its folder's name. */
  folderEntry?: RegExp;
  /** An import names a folder, and means all of its files. */
  importsFolders?: true;

  linters?: Linter[];
  /** Checks syntax with a bundled parser. */
  findFault?(file: string, text: string): Promise<SyntaxFault | null>;
  /** Checks syntax with the first of `programs` that is installed. */
  toolchain?: {
    programs: string[];
    /** Makes it parse one file without running it. */
    flags?: string;
    /** Makes it parse every file of a folder and print `FILE:LINE:MESSAGE` for each fault. */
    folderArguments?: string[];
  };
}
