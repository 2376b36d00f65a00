import path from 'node:path';
import { SECOND } from '../../system/duration.ts';
import { parseToml } from '../../system/parse-data.ts';
import type { Host } from '../host.ts';
import { codexProtocol } from './protocol.ts';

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
  ...codexProtocol,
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
  shell: (env) => env.SHELL || '/bin/sh',
  // Only its transcript says whether a command failed.
  needsNodeWhenIdle: { 'post-tool': true },

  ownVariables: /^CODEX_/,
  modelKeys: ['OPENAI_API_KEY', 'AZURE_OPENAI_API_KEY'],
  sessionVariables: ['CODEX_THREAD_ID', 'CODEX_SESSION_ID'],

  hookFiles: ['hooks.json'],
  trustFiles: { 'config.toml': hookSettings },
  disablingCommand: /^features disable \w*hooks/,
  agentNotes: /^\.codex\/memories\//,

  loadObstacles: async () => (await import('./obstacles.ts')).codexObstacles,
  loadClient: async () => (await import('./client.ts')).codexClient,
};
