import fs from 'node:fs';
import path from 'node:path';
import { appendLines, busFiles } from '../project/events/record.ts';
import { parseJson } from '../project/formats/stored.ts';
import { packagePath } from '../project/package.ts';
import type { Env, Project } from '../project/paths.ts';
import { DAY, HOUR, MINUTE } from '../system/duration.ts';
import { removeFile, touch } from '../system/files.ts';
import { readTail } from '../system/read-tail.ts';

const PASS_INTERVAL_MS = 6 * HOUR;
/** A pass that was started but never finished is tried again after this long. */
const RETRY_MS = 10 * MINUTE;
const LONGEST_WINDOW_MS = 7 * DAY;
const JOURNAL_VERSION = 1;
const JOURNAL_TAIL_BYTES = 16 * 1024;

export function isLoopEnabled(env: Env): boolean {
  return !/^(?:false|0|off|no)$/i.test(env.REALCHECK_CLOSED_LOOP?.trim() ?? '');
}

/** Starts `selfimprove` in a process that holds none of the caller's descriptors and outlives it. */
export function kickPass(project: Project, home: string, windowMs: number, onError: (error: Error) => void): void {
  const args = [packagePath('dist/realcheck.cjs'), 'selfimprove', `--since=${Math.ceil(windowMs / HOUR)}h`];
  // The pass has another working directory, in which a relative home would name another folder.
  const env = { ...process.env, REALCHECK_SELFIMPROVE_ROOT: home === project.dir ? undefined : home };
  process
    .getBuiltinModule('node:child_process')
    .spawn(process.execPath, args, { cwd: project.root, env, detached: true, stdio: 'ignore', windowsHide: true })
    .on('error', onError)
    .unref();
}

const kickFile = (home: string): string => path.join(home, 'selfimprove.kicked');

export function clearKick(home: string): void {
  removeFile(kickFile(home));
}

/** The window reaches back to the last pass, so that no row is missed after days without a session. */
export function kickOverduePass(project: Project, home: string, now: number): void {
  const last = lastPassAt(home);
  const age = last ? Math.abs(now - Date.parse(last)) : DAY;
  if (age < PASS_INTERVAL_MS || !busFiles(home).some((file) => fs.existsSync(file))) return;
  const kickedAt = fs.statSync(kickFile(home), { throwIfNoEntry: false })?.mtimeMs ?? 0;
  if (Math.abs(now - kickedAt) < RETRY_MS) return;
  touch(kickFile(home));
  kickPass(project, home, Math.min(Math.max(age, DAY), LONGEST_WINDOW_MS), () => clearKick(home));
}

/** The server's schedule: a pass now, and one every six hours. */
export function startSchedule(kick: () => void): void {
  kick();
  setInterval(kick, PASS_INTERVAL_MS);
}

/** JOURNAL: one row for each pass. */
export function journal(home: string, entry: { at: string }): void {
  const row = { version: JOURNAL_VERSION, type: 'selfimprove', ...entry };
  appendLines(path.join(home, 'journal.jsonl'), `${JSON.stringify(row)}\n`);
}

/** When the last pass was journalled, or null before the first. */
export function lastPassAt(home: string): string | null {
  for (const line of readTail(path.join(home, 'journal.jsonl'), JOURNAL_TAIL_BYTES).trim().split('\n').reverse()) {
    const at = (parseJson(line) as { at?: unknown } | null | undefined)?.at;
    if (typeof at === 'string' && !Number.isNaN(Date.parse(at))) return at;
  }
  return null;
}
