import { hash } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import { parse, TomlError } from 'smol-toml';
import * as z from 'zod/mini';
import { UsageError } from '../../system/errors.ts';
import { readText } from '../../system/files.ts';
import { valueAt } from '../../system/parse-data.ts';
import {
  type Layer,
  type Obstacles,
  type Problem,
  type RegisteredHook,
  type Situation,
  switchedOff,
} from '../obstacles.ts';

function readLayer(folder: string): Layer {
  const file = path.join(folder, 'config.toml');
  try {
    return { file, settings: parse(readText(file) ?? '', { integersAsBigInt: 'asNeeded' }) };
  } catch (error) {
    if (!(error instanceof TomlError)) throw error;
    throw new UsageError(`${file}:${error.line}: this is not valid TOML, so Codex will not start. Correct it.`);
  }
}

const BYPASS_HOOK_TRUST = '--dangerously-bypass-hook-trust';
const waiver = (flag: string): string => `In CI, give codex ${flag} (with "realcheck run", after "--").`;
const snakeCase = (event: string): string => event.replace(/\B[A-Z]/g, '_$&').toLowerCase();

/** What Codex stores when the user trusts an entry: the hash of its fields, with defaults filled in and keys sorted. */
function trustHash({
  event,
  command,
  statusMessage,
  timeout = event === 'SessionEnd' ? 1 : 600,
}: RegisteredHook): string {
  const identity = {
    event_name: snakeCase(event),
    hooks: [{ async: false, command, statusMessage, timeout, type: 'command' }],
  };
  return `sha256:${hash('sha256', JSON.stringify(identity))}`;
}

function hookTrustProblems({ mainRoot, settingsFile, hooks, clientArgs }: Situation, user: Layer): Problem[] {
  const file = path.join(mainRoot, settingsFile);
  const state = ({ event, position }: RegisteredHook, key: string): unknown =>
    valueAt(user.settings, 'hooks', 'state', [file, snakeCase(event), ...position].join(':'), key);
  const names = (some: RegisteredHook[]): string => some.map(({ event }) => event).join(', ');
  const disabled = hooks.filter((hook) => state(hook, 'enabled') === false);
  const untrusted = hooks.filter((hook) => state(hook, 'trusted_hash') !== trustHash(hook));
  const problems: Problem[] = [];
  if (disabled.length > 0) {
    problems.push({
      problem: `These hooks are turned off in ${user.file}: ${names(disabled)}.`,
      fix: 'Start codex in this project, enter /hooks and turn them on.',
    });
  }
  if (untrusted.length > 0 && !clientArgs.includes(BYPASS_HOOK_TRUST)) {
    problems.push({
      problem: `Codex has not trusted these hooks, and skips them without a word: ${names(untrusted)}.`,
      fix: `Start codex in this project, enter /hooks and trust realcheck's entries. ${waiver(BYPASS_HOOK_TRUST)}`,
    });
  }
  return problems;
}

export const codexObstacles: Obstacles = {
  settingsShape: z.strictObject({ description: z.optional(z.string('text')), hooks: z.unknown() }),
  // A linked worktree with a .codex folder gets the main checkout's entries, whatever that folder holds.
  checkouts: (root, mainRoot) => [fs.existsSync(path.join(root, '.codex')) ? mainRoot : root],
  find(situation) {
    const { root, mainRoot, userFolder, clientArgs } = situation;
    const user = readLayer(userFolder);
    const problems = switchedOff([readLayer(path.join(root, '.codex')), user], 'features.hooks', false);
    const levels = [root, mainRoot].map((folder) => valueAt(user.settings, 'projects', folder, 'trust_level'));
    if (levels.find(Boolean) !== 'trusted' && !clientArgs.includes('--trust')) {
      problems.push({
        problem: 'Codex has not trusted this project, so it loads none of its hooks.',
        fix: `Start codex in this project and trust the folder. ${waiver('--trust')}`,
      });
    }
    return [...problems, ...hookTrustProblems(situation, user)];
  },
};
