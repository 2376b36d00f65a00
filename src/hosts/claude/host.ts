import path from 'node:path';
import { SECOND } from '../../system/duration.ts';
import { isObject } from '../event.ts';
import type { Host } from '../host.ts';
import { claudeProtocol } from './protocol.ts';

export const claude: Host = {
  ...claudeProtocol,
  title: 'Claude Code',
  folder: '.claude',
  userFolder: (home, env) => env.CLAUDE_CONFIG_DIR || path.join(home, '.claude'),
  signs: ['CLAUDE.md', 'CLAUDE.local.md'],
  // Unlike settings.json, this file also loads when Claude Code starts in a subfolder.
  settingsFile: '.claude/settings.local.json',
  sharedSettingsFile: '.claude/settings.json',
  accepts: { comments: false, bom: true },
  // A new CLAUDE.md would hide the project's AGENTS.md from Claude Code.
  instructionFiles: ['CLAUDE.md', '.claude/CLAUDE.md', 'AGENTS.md'],
  newInstructionFile: 'CLAUDE.md',
  skillsFolder: '.claude/skills',
  events: {
    SessionStart: 'session-start',
    UserPromptSubmit: 'prompt',
    PreToolUse: 'pre-tool',
    PostToolUse: 'post-tool',
    PostToolUseFailure: 'tool-failure',
    PermissionRequest: 'permission',
    PermissionDenied: 'permission',
    Stop: 'stop',
    StopFailure: 'interrupt',
    SessionEnd: 'interrupt',
    ConfigChange: 'config-change',
  },
  startFolder: '${CLAUDE_PROJECT_DIR:-$PWD}',
  handler: (command) => ({ command }),
  timeoutUnitMs: SECOND,
  shell: () => '/bin/sh',
  pluginSessionVariable: 'CLAUDE_CODE_SESSION_ID',

  ownVariables: /^(?:CLAUDECODE$|CLAUDE_|ANTHROPIC_)/,
  modelKeys: ['AWS_BEARER_TOKEN_BEDROCK'],
  sessionVariables: ['CLAUDECODE', 'CLAUDE_CODE_SESSION_ID', 'CLAUDE_PID', 'CLAUDE_PROJECT_DIR', 'REALCHECK_VIA'],
  projectVariable: 'CLAUDE_PROJECT_DIR',

  hookFiles: ['settings.json', 'settings.local.json'],
  hookSwitches:
    /^(?:disableAllHooks(?! false$)|allowManagedHooksOnly|enabledPlugins\.realcheck|env\.CLAUDE_(?:CODE_(?:STOP_HOOK|SIMPLE|SAFE)|PROJECT_DIR))/,
  rejectsSettings: ({ permissions = {} }) =>
    !isObject(permissions) || ['allow', 'deny', 'ask'].some((key) => !Array.isArray(permissions[key] ?? [])),
  disablingCommand: /^config set .*disableAllHooks/,
  agentNotes: /^\.claude\/(?:plans|todos|agent-memory|projects\/[^/]+\/memory)\//,

  loadObstacles: async () => (await import('./obstacles.ts')).claudeObstacles,
  loadClient: async () => (await import('./client.ts')).claudeClient,
};
