import { SECOND } from '../../system/duration.ts';
import type { Registration } from '../registration.ts';
import { STOP_HOOK_TIMEOUT_MS } from '../stop-timeout.ts';

export const codexRegistration: Registration = {
  title: 'Codex',
  signs: ['.codex', 'AGENTS.md'],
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
  handler: (script, event) => ({
    type: 'command',
    // Codex uses the user's own shell, which may be fish or zsh.
    command: `/bin/sh -c '${script}'`,
    ...(event === 'stop' && { timeout: STOP_HOOK_TIMEOUT_MS / SECOND }),
  }),
  shell: (env) => env.SHELL || '/bin/sh',
};
