import fs from 'node:fs';
import path from 'node:path';
import { type CheckSpec, checkSpec } from '../../check/spec.ts';
import { createCheckout } from '../../checkout/checkout.ts';
import { readCommitted } from '../../git/blobs.ts';
import { type Fork, messagesSince } from '../../git/merge-base.ts';
import { betweenCharacters } from '../../output/cut.ts';
import { sanitize } from '../../output/sanitize.ts';
import { parseConfig } from '../../project/config/load.ts';
import type { Config } from '../../project/config/schema.ts';
import { configPath, type Project, projectAt } from '../../project/paths.ts';
import { reviewSettings } from '../../review/settings.ts';
import type { Run } from '../../run/schema.ts';
import { detectChecks } from '../../runners/detect.ts';
import { UsageError } from '../../system/errors.ts';
import { decodeText, readText } from '../../system/files.ts';
import { newRun } from '../arm/new-run.ts';
import { vetCheck } from '../arm/vet-check.ts';

// The change under judgement must not choose its own check or reviewer, so neither is read from the working tree.

const GOAL_CHARS = 40_000;
const NO_GOAL = 'No goal was stated. The change is to do in full what it sets out to do.';

/** What the flags of `verify --base` ask for. */
export interface BaseRequest {
  ref: string;
  cwd: string;
  goal?: string;
  command?: string;
  prove: boolean;
  review: boolean;
  allowTestChanges: string[];
}

export interface Base extends Fork {
  top: string;
  /** The project's root, and its settings as the tip has them. */
  root: string;
  config: Config;
  notes: string[];
}

function foldersUpTo(top: string, dir: string): string[] {
  return dir === top || dir === path.dirname(dir) ? [dir] : [dir, ...foldersUpTo(top, path.dirname(dir))];
}

/** The tip's nearest config at or above `cwd`. Without one, `here` is the project and has the defaults. */
export function readBase(top: string, fork: Fork, here: Project, { ref, cwd }: BaseRequest): Base {
  const nameOf = (root: string): string => path.relative(top, configPath(projectAt(root))).replaceAll(path.sep, '/');
  const folders = foldersUpTo(top, cwd);
  const configs = readCommitted(top, fork.tip, folders.map(nameOf));
  const root = folders.find((folder) => configs.has(nameOf(folder))) ?? here.root;
  const name = nameOf(root);
  const decode = (bytes?: Buffer): string => (bytes ? decodeText(bytes) : '');
  const texts = [configs.get(name), readCommitted(top, fork.base, [name]).get(name)].map(decode);
  const unixLines = (text: string): string => text.replaceAll('\r', '');
  const isEdited = !texts.map(unixLines).includes(unixLines(readText(path.join(top, name)) ?? ''));
  const notes = isEdited
    ? [`${name} differs from that of ${ref}, and the difference was neither used nor judged.`]
    : [];
  return { ...fork, top, root, config: parseConfig(texts[0] ?? '', `${ref}:${name}`), notes };
}

/** The check is detected and vetted in the base's files. That the change hides its failure is a finding. */
function pinCheck({ top, base, root, config }: Base, request: BaseRequest): CheckSpec {
  const cwd = request.command ? request.cwd : root;
  const checkout = createCheckout({ top, commit: base, kinds: [], ignored: [] });
  try {
    const original = checkout.locate(cwd);
    const detected = (): string | undefined => (fs.existsSync(original) ? detectChecks(original)[0] : undefined);
    const command = request.command ?? config.verification.command ?? detected();
    if (command === undefined) {
      throw new UsageError(
        `${request.ref} has no verification.command in .realcheck/config.yaml, and no test command was found. Add --verification-command.`,
      );
    }
    const check = checkSpec(config, command, cwd);
    vetCheck(projectAt(root), check, config.guard.allow, config.verification.retries, original);
    return check;
  } finally {
    checkout.dispose();
  }
}

function goalOf({ top, base }: Base, { goal }: BaseRequest): string {
  if (goal) return sanitize(goal);
  const messages = sanitize(messagesSince(top, base).join('\n\n'));
  return messages.slice(0, betweenCharacters(messages, GOAL_CHARS)) || NO_GOAL;
}

/** A run that has no agent to send back, so that its first stop ends it. */
export function pinBaseRun(project: Project, base: Base, request: BaseRequest): Run {
  const { config } = base;
  const { prove, allowTestChanges } = request;
  const check = pinCheck(base, request);
  const pin = { goal: goalOf(base, request), cwd: check.cwd, check, prove, allowTestChanges };
  const limits = { durationMs: config.limits.duration, maxIterations: 0, stall: config.limits.stall };
  const owner = { session: null, host: null, origin: 'verify', state: 'active' } as const;
  const review = reviewSettings(config, request.review);
  return newRun(project, config, { ...owner, ...pin, limits, review }, Date.now());
}
