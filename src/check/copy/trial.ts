import { classifyIgnored, type Ignored } from '../../checkout/ignored-files.ts';
import type { Version } from '../../checkout/versions.ts';
import { describeError } from '../../system/errors.ts';
import { CONTENTS, type Contents, type CopySite, type CopySource, inCopy } from './copy-site.ts';
import { MovedService } from './moved-service.ts';

export interface TrialPlan<Outcome> {
  /** The version in question. */
  subject: Version;
  /** Files that are known to pass in the live tree. Null if the subject is just those. */
  control: Version | null;
  /** The kinds of copy to try, barest first. */
  contents: Contents[];
  run(site: CopySite, role: 'subject' | 'control'): Promise<Outcome>;
  /** How it failed, in a few words, or null if it passed. */
  failureOf(outcome: Outcome): string | null;
  signal?: AbortSignal;
}

export type Trial<Outcome> =
  | { kind: 'passed' | 'failed'; outcome: Outcome; contents: Contents }
  | { kind: 'inconclusive'; why: string; lastFailure?: Outcome; movedService?: MovedService };

/** Leaves out each kind of copy that would be the same as the one before it. */
export function distinctContents(contents: Contents[], ignored: Ignored[]): Contents[] {
  const sizes = contents.map((name) => ignored.filter(({ kind }) => CONTENTS[name].some((k) => k === kind)).length);
  return contents.filter((_, index) => sizes[index] !== sizes[index - 1]);
}

async function compare<Outcome>(source: CopySource, plan: TrialPlan<Outcome>): Promise<Trial<Outcome>> {
  const ignored = source.ignored ?? classifyIgnored(source.top);
  let failure: string | null = null;
  let lastFailure: Outcome | undefined;
  for (const contents of distinctContents(plan.contents, ignored)) {
    const attempt = (version: Version, role: 'subject' | 'control'): Promise<Outcome> => {
      plan.signal?.throwIfAborted();
      return inCopy({ ...source, ignored }, version, contents, (site) => plan.run(site, role));
    };
    const outcome = await attempt(plan.subject, 'subject');
    if (plan.failureOf(outcome) === null) return { kind: 'passed', outcome, contents };
    lastFailure = plan.control ? await attempt(plan.control, 'control') : outcome;
    failure = plan.failureOf(lastFailure);
    if (failure === null) return { kind: 'failed', outcome, contents };
  }
  return {
    kind: 'inconclusive',
    why: `the files that pass in the working tree fail in a temporary copy, where ${failure}`,
    lastFailure,
  };
}

/**
 * Tries a version in a copy. A failure counts only if the control passes in the same kind of copy. If both fail, the
 * copy lacks something, and a fuller one is tried.
 */
export async function runTrial<Outcome>(source: CopySource, plan: TrialPlan<Outcome>): Promise<Trial<Outcome>> {
  try {
    return await compare(source, plan);
  } catch (error) {
    const movedService = error instanceof MovedService ? error : undefined;
    return { kind: 'inconclusive', why: describeError(error), movedService };
  }
}
