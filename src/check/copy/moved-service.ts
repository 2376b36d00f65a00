import path from 'node:path';
import type { Version } from '../../checkout/overlay.ts';
import { entryAt } from '../../checkout/paths.ts';
import { readCommitted } from '../../git/blobs.ts';
import { changedPaths, requireTree } from '../../git/tree.ts';
import { belongsToTests, isSourceFile, isTestFile, kindOf } from '../../languages/file-kinds.ts';
import { UsageError } from '../../system/errors.ts';
import { decodeText, readText } from '../../system/files.ts';
import { entriesOf } from '../../system/lenient-files.ts';
import { findLocators, type Locator } from './service-locators.ts';
import { findTestTwin } from './test-twin.ts';

/** A file's text in an older version and in the live tree; null where it does not exist. */
export interface Difference {
  file: string;
  old: string | null;
  live: string | null;
}

export interface ServiceMove {
  file: string;
  line: number;
  label: string;
}

export class MovedService extends UsageError {
  readonly move: ServiceMove;

  constructor(move: ServiceMove) {
    super(
      `${move.file} changes how a service is found (${move.label}), and the version without that could reach the old one`,
    );
    this.move = move;
  }
}

const MAX_TEXT_BYTES = 1024 * 1024;
const NEVER_RUN =
  /(?:^|\/)(?:node_modules|site-packages)\/|(?:^|\/)\.(?:github|gitlab-ci\.yml|circleci|gitignore|dockerignore)|\.(?:snap|example|sample|dist|template|svg|html|css|csv)$/;
const STEERS_TESTS = /(?:^|[/._-])(?:conf(?:ig|test)?|setup|settings|helpers?|support|bootstrap|env)(?:[/._-]|$)/i;
const SCRIPT = /\.(?:sh|bash)$/;
const RUNNER_FINDS_IT = /[._-](?:test|spec)\.\w+$|(?:^|\/)test_[^/]*$|Tests?\.\w+$/;
/** Tests often switch these to try a branch of the code. */
const MODE = /^\w+_ENV(?:IRONMENT)?$/;
const DOTENV_LOCATION = /^(?:export )?([A-Z][A-Z\d_]*)\s*=.*[/:]/gm;

function mayLocate(file: string): boolean {
  return !NEVER_RUN.test(file) && kindOf(file) !== 'doc' && kindOf(file) !== 'lockfile';
}

/** Settings and helpers, which may act on every test without being imported by it. */
function steersTests(file: string): boolean {
  return !RUNNER_FINDS_IT.test(file) && (belongsToTests(file) || STEERS_TESTS.test(file));
}

/** Whether a locator that this file gains can override what the old version uses. */
function canOverride(file: string, old: Locator[] | null): boolean {
  // Any other new file is never loaded by the old version.
  if (steersTests(file) || !old) return steersTests(file);
  return isTestFile(file) || !isSourceFile(file) || SCRIPT.test(file) || old.some(({ isWeak }) => !isWeak);
}

function locatorsOf(file: string, text: string | null, known: Set<string>): Locator[] {
  const isTest = isTestFile(file) && !steersTests(file);
  return findLocators(text ?? '', known, file).filter(({ label }) => !(isTest && MODE.test(label)));
}

function counter(locators: Locator[]): (key: string) => number {
  const counts = new Map<string, number>();
  for (const { key } of locators) counts.set(key, (counts.get(key) ?? 0) + 1);
  return (key) => counts.get(key) ?? 0;
}

/**
 * Whether the live tree finds a service differently than an older version does. Locators are compared across all the
 * files, so one that only moves to another file is no change.
 */
export function findServiceMove(differences: Difference[], known: Set<string> = new Set()): ServiceMove | null {
  const relevant = differences.filter(({ file }) => mayLocate(file));
  const files = relevant.map(({ file, old, live }) => ({
    file,
    isNew: old === null,
    old: locatorsOf(file, old, known),
    live: locatorsOf(file, live, known),
  }));
  const before = counter(files.flatMap(({ old }) => old));
  const now = counter(files.flatMap(({ live }) => live));
  for (const { file, isNew, old, live } of files) {
    const hasFewer = old.some(({ key }) => now(key) < before(key));
    const replacement = live.find(({ key }) => hasFewer && now(key) > before(key));
    const overrides = canOverride(file, isNew ? null : old);
    const fresh = live.filter(({ key, isWeak }) => !isWeak && before(key) === 0);
    const added = fresh.find(({ isForTests }) => overrides || (isForTests && !isNew));
    const dropped = old.find(({ key, isWeak }) => !isWeak && now(key) === 0);
    const found = replacement ?? added ?? dropped;
    if (found) return { file, line: found.line, label: found.label };
  }
  for (const { file, old, live } of relevant) {
    const line = old && live ? findTestTwin(old, live) : null;
    if (line) return { file, line, label: 'a place for tests instead of the usual one' };
  }
  return null;
}

/** The variables to which the project's dotenv files give a path or an address, whatever they are called. */
function dotenvLocations(top: string): Set<string> {
  const files = entriesOf(top).filter((name) => name.startsWith('.env'));
  const texts = files.map((name) => liveText(top, name) ?? '');
  return new Set(texts.flatMap((text) => [...text.matchAll(DOTENV_LOCATION)].map(([, name = '']) => name)));
}

function liveText(top: string, file: string): string | null {
  const entry = entryAt(path.join(top, file));
  if (!entry) return null;
  const text = entry.isFile() && entry.size <= MAX_TEXT_BYTES ? readText(path.join(top, file)) : '';
  return text?.includes('\0') ? '' : text;
}

function differencesFromLive(top: string, { commit, overlay = new Map() }: Version): Difference[] {
  const tree = requireTree(top);
  const differing = new Set([...changedPaths({ top, head: commit, files: {} }, tree), ...overlay.keys()]);
  const files = [...differing].filter((file) => overlay.get(file) !== 'live' && mayLocate(file));
  const unlaid = files.filter((file) => !overlay.has(file));
  const committed = readCommitted(top, commit, unlaid);
  return files.map((file) => {
    const laid = overlay.get(file);
    const bytes = Buffer.isBuffer(laid) ? laid : (committed.get(file) ?? null);
    const old = bytes && (bytes.length > MAX_TEXT_BYTES || bytes.includes(0) ? '' : decodeText(bytes));
    return { file, old, live: liveText(top, file) };
  });
}

/** Once the tests have been pointed away from a database, an older version must not run: it could still wipe it. */
export function refuseMovedService(top: string, version: Version): void {
  const move = findServiceMove(differencesFromLive(top, version), dotenvLocations(top));
  if (move) throw new MovedService(move);
}
