import { claudeRegistration } from './claude/registration.ts';
import { codexRegistration } from './codex/registration.ts';
import { geminiRegistration } from './gemini/registration.ts';
import type { HostName } from './host.ts';

/** The fields of one entry in a host's hook settings. */
export interface HookHandler {
  type: 'command';
  command: string;
  name?: string;
  timeout?: number;
}

/** Where a host looks for hooks, instructions and skills. Paths are relative to the project, with `/`. */
export interface Registration {
  title: string;
  /** Files and folders that show that a project uses this host. */
  signs: string[];
  settingsFile: string;
  /** Where `settingsFile` belongs to one machine: the file that a team commits. */
  sharedSettingsFile?: string;
  accepts: { comments: boolean; bom: boolean };
  /** The host reads the first of these that exists. */
  instructionFiles: string[];
  newInstructionFile: string;
  skillsFolder: string;
  /** The host's name for each event, and the file in `hooks/` that serves it. */
  events: Record<string, string>;
  /** The shell word for the folder in which the search for the launcher starts. */
  startFolder: string;
  /** The entry that runs a POSIX shell script for an event. */
  handler(script: string, event: string): HookHandler;
  /** The program to which the host hands an entry's command after `-c`. */
  shell(env: Record<string, string | undefined>): string;
}

export const REGISTRATIONS: Record<HostName, Registration> = {
  claude: claudeRegistration,
  codex: codexRegistration,
  gemini: geminiRegistration,
};

export function settingsFiles(host: HostName): string[] {
  const { settingsFile, sharedSettingsFile } = REGISTRATIONS[host];
  return sharedSettingsFile ? [settingsFile, sharedSettingsFile] : [settingsFile];
}
