import { classifyIgnored, type Ignored } from '../../checkout/ignored-files.ts';
import type { Version } from '../../checkout/overlay.ts';
import { describeError } from '../../system/errors.ts';
import { OutOfTime } from '../deadline.ts';
import { CONTENTS, type Contents, type CopySite, type CopySource, inCopy } from './copy-site.ts';
import { MovedService } from './moved-service.ts';

export interface TrialSetup<Result> {
  /** The version in question. */
  subject: Version;
  /** Files that are known to pass in the live tree. Null if the subject is just those. */
  control: Version | null;
  /** The kinds of copy to try, barest first. */
  contents: Contents[];
  run(site: CopySite, role: 'subject' | 'control'): Promise<Result>;
  /** How it failed, in a few words, or null if it passed. */
  failureOf(outcome: Result): string | null;
  /** False for a failure of the subject that counts whatever the control does. */
  needsControl?(outcome: Result): boolean;
  signal?: AbortSignal;
}

export type Trial<Result> =
  | { kind: 'passed' | 'failed'; outcome: Result; contents: Contents }
  | { kind: 'inconclusive'; why: string; lastFailure?: Result; movedService?: MovedService };

/** Leaves out each kind of copy that would be the same as the one before it. */
export function distinctContents(contents: Contents[], ignored: Ignored[]): Contents[] {
  const sizes = contents.map((name) => ignored.filter(({ kind }) => CONTENTS[name].some((k) => k === kind)).length);
  return contents.filter((_, index) => sizes[index] !== sizes[index - 1]);
}

async function compare<Result>(source: CopySource, setup: TrialSetup<Result>): Promise<Trial<Result>> {
  const ignored = source.ignored ?? classifyIgnored(source.top);
  let failure: string | null = null;
  let lastFailure: Result | undefined;
  for (const contents of distinctContents(setup.contents, ignored)) {
    const attempt = (version: Version, role: 'subject' | 'control'): Promise<Result> => {
      setup.signal?.throwIfAborted();
      return inCopy({ ...source, ignored }, version, contents, (site) => setup.run(site, role));
    };
    const outcome = await attempt(setup.subject, 'subject');
    if (setup.failureOf(outcome) === null) return { kind: 'passed', outcome, contents };
    if (setup.needsControl?.(outcome) === false) return { kind: 'failed', outcome, contents };
    lastFailure = setup.control ? await attempt(setup.control, 'control') : outcome;
    failure = setup.failureOf(lastFailure);
    if (failure === null) return { kind: 'failed', outcome, contents };
  }
  const why = `the files that pass in the working tree fail in a temporary copy, where ${failure}`;
  return { kind: 'inconclusive', why, lastFailure };
}

/**
 * Tries a version in a copy. A failure counts only if the control passes in the same kind of copy. If both fail, the
 * copy lacks something, and a fuller one is tried.
 */
export async function runTrial<Result>(source: CopySource, setup: TrialSetup<Result>): Promise<Trial<Result>> {
  try {
    return await compare(source, setup);
  } catch (error) {
    // Callers let an inconclusive trial pass with a note, which running out of time must never earn.
    if (error instanceof OutOfTime) throw error;
    const movedService = error instanceof MovedService ? error : undefined;
    return { kind: 'inconclusive', why: describeError(error), movedService };
  }
}
