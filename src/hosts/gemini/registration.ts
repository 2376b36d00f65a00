import type { Registration } from '../registration.ts';
import { STOP_HOOK_TIMEOUT_MS } from '../stop-timeout.ts';

export const geminiRegistration: Registration = {
  title: 'Gemini CLI',
  signs: ['.gemini', 'GEMINI.md'],
  settingsFile: '.gemini/settings.json',
  accepts: { comments: true, bom: false },
  instructionFiles: ['GEMINI.md'],
  newInstructionFile: 'GEMINI.md',
  skillsFolder: '.agents/skills',
  events: {
    SessionStart: 'session-start',
    BeforeAgent: 'prompt',
    BeforeTool: 'pre-tool',
    AfterTool: 'post-tool',
    AfterAgent: 'stop',
    SessionEnd: 'interrupt',
  },
  // Gemini pastes the value of a plain $PWD into the command, unquoted. It leaves this form to the shell.
  startFolder: '${PWD%/}',
  handler: (script, event) => ({
    type: 'command',
    name: `realcheck-${event}`,
    command: script,
    ...(event === 'stop' && { timeout: STOP_HOOK_TIMEOUT_MS }),
  }),
  shell: () => 'bash',
};
