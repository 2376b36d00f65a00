/** A package's program that the preload knows. */
export interface Program {
  /** The real path of its entry. The first group is the package's folder. */
  entry: RegExp;
  /** For a runner. Any other version is left alone, and reports an unclean end. */
  runner?: { name: string; oldestMajor: number; newestMajor: number };
  /** Runs before the program does. */
  attach(folder: string, packageFolder: string): void | Promise<void>;
}
