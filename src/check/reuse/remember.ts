import { hash } from 'node:crypto';
import fs from 'node:fs';
import * as z from 'zod/mini';
import { changedPaths, readTree, type Tree, treeSchema, visibleTree } from '../../git/tree.ts';
import { number, texts } from '../../project/formats/fields.ts';
import { parseJson } from '../../project/formats/stored.ts';
import { packageVersion } from '../../project/package.ts';
import type { Project } from '../../project/paths.ts';
import { SECOND } from '../../system/duration.ts';
import { removeFile } from '../../system/files.ts';
import { orAbsent, statOf } from '../../system/lenient-files.ts';
import { definedEntries } from '../environment/pinned.ts';
import { scrubEnv } from '../environment/scrub.ts';
import { isInert } from '../environment/variables.ts';
import type { CheckSpec } from '../spec.ts';
import { forgetResults, hasBackgroundCommand, REMEMBERED_MS, reusePath } from './forget.ts';
import { isWrittenSince, namesAt } from './written-since.ts';

/** If the clock and the machine's uptime have drifted further apart, file times prove nothing. */
const DRIFT_MS = 2 * SECOND;
const LEAST_LOOKING_MS = 3 * SECOND;

/** Something that running a check shows about the working tree. */
export interface Question {
  project: Project;
  check: CheckSpec;
  /** All else that the answer depends on, as JSON. */
  about: unknown;
  /** The files that the check is known to write. */
  outputs: string[];
}

const entrySchema = z.object({
  startedAt: number,
  uptimeMs: number,
  /** The files after the work, and those of them that changed during it. */
  tree: treeSchema,
  wrote: texts,
  names: texts,
  answer: z.unknown(),
});

const uptimeMs = (): number => process.getBuiltinModule('node:os').uptime() * SECOND;

/** The environment is in the name alone, hashed as a whole, so no value of it is stored. */
function fileFor({ project, check, about }: Question): string {
  const env = definedEntries(scrubEnv(process.env, check).env).filter(([name]) => !isInert(name));
  const key = [packageVersion(), check.command, check.cwd, check.reportGlob, env.sort(), about];
  return reusePath(project, hash('sha256', JSON.stringify(key)));
}

function readAnswer<Answer>(question: Question, fits: (answer: Answer) => boolean): Answer | undefined {
  const file = fileFor(question);
  const endedAt = fs.statSync(file).mtimeMs;
  const { startedAt, tree, wrote, names, ...entry } = entrySchema.parse(parseJson(fs.readFileSync(file, 'utf8')));
  const ageMs = uptimeMs() - entry.uptimeMs;
  if (ageMs >= REMEMBERED_MS || Math.abs(Date.now() - endedAt - ageMs) > DRIFT_MS) return undefined;
  if (!wrote.every((written) => question.outputs.includes(written))) return undefined;
  const now = readTree(tree.top, tree);
  if (!now || changedPaths(tree, now).length > 0 || namesAt(tree.top).join('/') !== names.join('/')) return undefined;
  if (!fits(entry.answer as Answer)) return undefined;
  const budgetMs = Math.max(LEAST_LOOKING_MS, endedAt - startedAt);
  const isStale = isWrittenSince(tree.top, { from: startedAt, to: endedAt }, budgetMs);
  // A tool call may have made the hooks forget it meanwhile.
  return isStale || statOf(file)?.mtimeMs !== endedAt ? undefined : (entry.answer as Answer);
}

/** The answer that was remembered for these very files, if it still holds. Any doubt or fault means that none does. */
export function recall<Answer>(question: Question, fits = (_: Answer): boolean => true): Answer | undefined {
  if (!fs.existsSync(reusePath(question.project)) || hasBackgroundCommand(question.project)) return undefined;
  return orAbsent(() => readAnswer(question, fits));
}

interface OpenEntry {
  file: string;
  descriptor: number;
  startedAt: number;
  before: Tree;
}

/** The file is opened before the work. If a tool call removes it meanwhile, the answer is written to nowhere. */
function openEntry(question: Question): OpenEntry | undefined {
  const { project, check } = question;
  const file = fileFor(question);
  forgetResults(project, REMEMBERED_MS);
  removeFile(file);
  const before = visibleTree(project, check.cwd);
  if (!before || !fs.existsSync(project.dir) || hasBackgroundCommand(project)) return undefined;
  fs.mkdirSync(reusePath(project), { recursive: true });
  const descriptor = fs.openSync(file, 'wx', 0o600);
  return { file, descriptor, startedAt: fs.fstatSync(descriptor).mtimeMs, before };
}

function writeEntry({ descriptor, startedAt, before }: OpenEntry, answer: unknown): boolean {
  const tree = readTree(before.top, before);
  if (!tree) return false;
  const files = { tree, wrote: changedPaths(before, tree), names: namesAt(tree.top) };
  fs.writeFileSync(descriptor, JSON.stringify({ startedAt, uptimeMs: uptimeMs(), ...files, answer }));
  return true;
}

/** Does `work`, and remembers what `keep` makes of its result, unless that is null. It must hold no secret. */
export async function remember<Result>(
  question: Question,
  work: () => Promise<Result>,
  keep: (result: Result) => unknown,
): Promise<Result> {
  const entry = orAbsent(() => openEntry(question));
  if (!entry) return work();
  let isKept: boolean | undefined;
  try {
    const result = await work();
    const answer = keep(result);
    isKept = answer !== null && orAbsent(() => writeEntry(entry, answer));
    return result;
  } finally {
    fs.closeSync(entry.descriptor);
    if (!isKept) orAbsent(() => removeFile(entry.file));
  }
}
