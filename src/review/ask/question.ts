import fs from 'node:fs';
import path from 'node:path';
import type { Spend } from '../../hosts/client.ts';
import type { Env } from '../../project/paths.ts';
import type { Ending } from '../../system/process/ladder.ts';
import { withScratch } from '../../system/scratch.ts';

export interface Question {
  prompt: string;
  /** The reviewer's environment. */
  env: Env;
  /** A private folder, and the empty one inside it where the reviewer starts. */
  scratch: string;
  cwd: string;
  signal: AbortSignal;
}

/** What a reviewer printed, or why that does not count. */
export interface Response {
  output: string;
  failure: string | null;
  spend: Spend | null;
}

/** A reviewer that is ready to be asked. */
export interface Asked {
  name: string;
  ask(question: Question): Promise<Response>;
}

export function inEmptyFolder<T>(work: (place: Pick<Question, 'scratch' | 'cwd'>) => Promise<T>): Promise<T> {
  return withScratch((scratch) => {
    const cwd = path.join(scratch, 'review');
    fs.mkdirSync(cwd);
    return work({ scratch, cwd });
  });
}

/** Null for an exit 0. */
export function failureOf(ending: Ending, stderr: string): string | null {
  if (ending.kind === 'exit' && ending.code === 0) return null;
  if (ending.kind === 'unstartable') return `could not start: ${ending.cause}`;
  const how = ending.kind === 'exit' ? `exited ${ending.code}` : 'was killed';
  return stderr.trim() ? `${how}: ${stderr}` : how;
}
