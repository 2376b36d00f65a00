import path from 'node:path';
import { redact } from '../../secrets/redact.ts';
import { listDir, readText, writeAtomic } from '../../system/files.ts';
import { findUp, gitDir } from '../paths.ts';

// The command of a check or a reviewer may hold a secret, and must still run as it was typed. So a stored file has it masked, and names
// a file in the git folder that has it whole: no packager, image build or uploaded artifact takes that folder.

interface StoredSpec {
  command: string;
  commandKeptIn?: string;
}

function hasCommand(key: string, value: unknown): value is StoredSpec {
  return (key === 'check' || key === 'review') && typeof (value as Partial<StoredSpec> | null)?.command === 'string';
}

function commandsFolder(storedFile: string): string | null {
  const top = findUp(path.dirname(storedFile), '.git');
  return top && path.join(gitDir(top), 'realcheck', 'commands');
}

/** The name of the file that holds the command. It is random, since a hash would let a weak password be guessed. */
function keep(folder: string, command: string): string {
  const known = listDir(folder).find((name) => !name.endsWith('.tmp') && readText(path.join(folder, name)) === command);
  const name = known ?? crypto.randomUUID();
  if (!known) writeAtomic(path.join(folder, name), command);
  return name;
}

function withoutSecret(check: StoredSpec, storedFile: string): StoredSpec {
  const masked = redact(check.command);
  const folder = masked === check.command ? null : commandsFolder(storedFile);
  try {
    return folder ? { ...check, command: masked, commandKeptIn: keep(folder, check.command) } : check;
  } catch {
    // A sandboxed agent cannot write to the git folder. The next hook can, and it writes the run again.
    return check;
  }
}

/** JSON for `storedFile`, with no secret in a command. */
export function stringifyHidingCommands(value: object, storedFile: string): string {
  const json = JSON.stringify(value);
  if (!json.includes('"check":{')) return json;
  return JSON.stringify(value, (key, field) => (hasCommand(key, field) ? withoutSecret(field, storedFile) : field));
}

/** Makes each command in a parsed file whole again, in place. False if one is no longer kept. */
export function revealCommands(value: unknown, storedFile: string): boolean {
  if (typeof value !== 'object' || value === null) return true;
  return Object.entries(value).every(([key, field]) => {
    if (!hasCommand(key, field) || typeof field.commandKeptIn !== 'string') return revealCommands(field, storedFile);
    const folder = commandsFolder(storedFile);
    field.command = (folder && readText(path.join(folder, path.basename(field.commandKeptIn)))) ?? '';
    return field.command !== '';
  });
}
