import path from 'node:path';
import type { Host } from '../host.ts';
import { geminiProtocol } from './protocol.ts';

export const gemini: Host = {
  ...geminiProtocol,
  title: 'Gemini CLI',
  folder: '.gemini',
  userFolder: (home, env) => path.join(env.GEMINI_CLI_HOME || home, '.gemini'),
  signs: ['GEMINI.md'],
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
  handler: (command, event) => ({ name: `realcheck-${event}`, command }),
  timeoutUnitMs: 1,
  shell: () => 'bash',
  needsNodeWhenIdle: {
    // A realcheck command must be given its session, and a failed call must be recorded.
    'pre-tool': `*'"command"'*realcheck* | *'"command"'*setup-autonomous*`,
    'post-tool': `*'Exit Code: '* | *'"error"'*`,
  },

  ownVariables: /^(?:GOOGLE_)?GEMINI_/,
  modelKeys: ['GOOGLE_API_KEY'],
  sessionVariables: ['GEMINI_CLI', 'GEMINI_SESSION_ID', 'GEMINI_PROJECT_DIR', 'REALCHECK_SESSION'],
  loadsDotenv: (env) => Boolean(env.GEMINI_CLI || env.GEMINI_SESSION_ID),

  hookFiles: ['settings.json'],
  trustFiles: { 'trustedFolders.json': (text) => text },
  hookSwitches: /^(?:hooksConfig\.(?:enabled|disabled)|tools\.enableHooks|security\.folderTrust)/,
  disablingCommand: /^hooks disable/,
  agentNotes: /^\.gemini\/tmp\//,

  loadObstacles: async () => (await import('./obstacles.ts')).geminiObstacles,
  loadClient: async () => (await import('./client.ts')).geminiClient,
};
