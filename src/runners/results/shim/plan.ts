import type { Recording } from '../javascript/recording.ts';

/** Runs the tests, and returns the runner's exit code. `folder` is for temporary files. */
export type Plan = (recording: Recording, folder: string) => Promise<number>;

/** Null if these arguments run no tests. Throws if the tests cannot be followed. It starts none. */
export type Planner = (args: string[]) => Plan | null;
