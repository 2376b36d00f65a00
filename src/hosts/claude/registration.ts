import { SECOND } from '../../system/duration.ts';
import type { Registration } from '../registration.ts';
import { STOP_HOOK_TIMEOUT_MS } from '../stop-timeout.ts';

export const claudeRegistration: Registration = {
  title: 'Claude Code',
  signs: ['.claude', 'CLAUDE.md', 'CLAUDE.local.md'],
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
  handler: (script, event) => ({
    type: 'command',
    command: script,
    ...(event === 'stop' && { timeout: STOP_HOOK_TIMEOUT_MS / SECOND }),
  }),
  shell: () => '/bin/sh',
};
