import path from 'node:path';
import { SECOND } from '../../system/duration.ts';
import { parseToml } from '../../system/parse-data.ts';
import { commonEvent, type HookEvent, type Payload, textOf } from '../event.ts';
import type { Host } from '../host.ts';
import { patchEdits } from './patch.ts';
import { recordedArguments, withExitCode } from './transcript.ts';

const WRITES_NOTHING = /^(?:update_plan|view_image|web_search|request_user_input|\w+_(?:agent|goal)|wait|send_input)$/;

function readEvent(payload: Payload): HookEvent {
  const event = commonEvent(payload);
  const { tool, cwd } = event;
  const command = textOf(tool?.input.command);
  if (tool?.name === 'apply_patch') tool.edits = patchEdits(command ?? '', cwd);
  if (tool?.name === 'Bash' && command !== undefined) {
    const isStarting = payload.tool_response === undefined;
    const given = { ...(isStarting && recordedArguments(event)), ...tool.input };
    // No hook sees `write_stdin`, which can type only into a command that was given a terminal.
    const takesTyping = given.tty === true || !('cmd' in given);
    tool.shell = { command, cwd: path.resolve(cwd, textOf(given.workdir) ?? '.'), takesTyping };
    // The client goes on after a few seconds, and calls the post-tool hook only if the model waits for the end.
    tool.lingers = isStarting;
  }
  const typed = tool?.name === 'write_stdin' ? textOf(tool.input.chars) : undefined;
  if (tool && typed) tool.shell = { command: typed, cwd };
  if (tool) tool.writesNothing = WRITES_NOTHING.test(tool.name);
  if (payload.tool_response === undefined) return event;
  // Only the transcript holds the exit code.
  const output = textOf(payload.tool_response) ?? '';
  return { ...event, result: { failed: null, exitCode: null, output, interrupted: false } };
}

function settingsIn(value: unknown, key: string): string[] {
  if (typeof value === 'object' && value !== null)
    return Object.entries(value).flatMap(([inner, each]) => settingsIn(each, `${key}.${inner}`));
  return /hooks|trust/.test(key) ? [`${key} ${JSON.stringify(value)}`] : [];
}

/** The part of `config.toml` that switches hooks on, and trusts each hook and project. Broken TOML counts whole. */
function hookSettings(toml: string): string {
  const settings = parseToml(toml);
  return settings === undefined ? toml : settingsIn(settings, '').sort().join('\n');
}

export const codex: Host = {
  title: 'Codex',
  folder: '.codex',
  userFolder: (home, env) => env.CODEX_HOME || path.join(home, '.codex'),
  signs: ['AGENTS.md'],
  settingsFile: '.codex/hooks.json',
  accepts: { comments: false, bom: false },
  instructionFiles: ['AGENTS.override.md', 'AGENTS.md'],
  newInstructionFile: 'AGENTS.md',
  skillsFolder: '.agents/skills',
  events: {
    SessionStart: 'session-start',
    UserPromptSubmit: 'prompt',
    PreToolUse: 'pre-tool',
    PostToolUse: 'post-tool',
    PermissionRequest: 'permission',
    Stop: 'stop',
    SessionEnd: 'interrupt',
  },
  startFolder: '$PWD',
  // Codex uses the user's own shell, which may be fish or zsh.
  handler: (script) => ({ command: `/bin/sh -c '${script}'` }),
  timeoutUnitMs: SECOND,
  showsStatus: true,
  trustsEntries: true,
  promptTimeoutMs: 600 * SECOND,
  shell: (env) => env.SHELL || '/bin/sh',
  // Only its transcript says whether a command failed.
  needsNodeWhenIdle: { 'post-tool': true },

  editTools: ['apply_patch'],
  readEvent,
  promptOrigin: async (event, env) => (await import('./prompt-origin.ts')).promptOrigin(event, env),
  completeResult: withExitCode,
  // In a subagent the thread is the child's, while the hooks carry the session.
  callingSession: (env) => env.CODEX_SESSION_ID || env.CODEX_THREAD_ID || undefined,

  ownVariables: /^CODEX_/,
  modelKeys: ['OPENAI_API_KEY', 'AZURE_OPENAI_API_KEY'],
  sessionVariables: ['CODEX_THREAD_ID', 'CODEX_SESSION_ID'],

  hookFiles: ['hooks.json'],
  trustFiles: { 'config.toml': hookSettings },
  disablingCommand: /^features disable \w*hooks/,
  agentNotes: /^\.codex\/memories\//,

  loadObstacles: async () => (await import('./obstacles.ts')).codexObstacles,
  loadClient: async () => (await import('./client.ts')).codexClient,
  loadReviewer: async () => (await import('./reviewer.ts')).codexReviewer,
};
