import path from 'node:path';
import { commonEvent, editsOf, fieldsOf, type HookEvent, type Payload, type ToolResult, textOf } from '../event.ts';
import type { Host } from '../host.ts';

const PASSED_SESSION = /^export REALCHECK_SESSION=[\w.-]+; /;
const EDIT_TOOLS = ['write_file', 'replace'];
const WRITES_NOTHING =
  /^(?:read_\w+|list_directory|glob|grep_search|search_file_content|\w*web_\w+|write_todos|ask_user|activate_skill)$/;

function escapeMentions(text: string): string {
  return text.replace(/(?<!\\)@/g, '\\@');
}

function readResult(response: Record<string, unknown>): ToolResult {
  const content = textOf(response.llmContent) ?? '';
  // The client's own line comes last, after any that the command printed.
  const code = [...content.matchAll(/^Exit Code: (\d+)$/gm)].at(-1)?.[1];
  const exitCode = code ? Number(code) : null;
  const error = textOf(fieldsOf(response.error).message);
  const output = textOf(response.returnDisplay) || error || content;
  return { failed: Boolean(exitCode || response.error), exitCode, output, interrupted: false };
}

function readEvent(payload: Payload): HookEvent {
  const event = commonEvent(payload);
  const { tool, cwd } = event;
  if (tool) {
    const command = textOf(tool.input.command)?.replace(PASSED_SESSION, '');
    const folder = path.resolve(cwd, textOf(tool.input.dir_path) ?? '.');
    if (tool.name === 'run_shell_command' && command !== undefined) tool.shell = { command, cwd: folder };
    if (EDIT_TOOLS.includes(tool.name)) tool.edits = editsOf(tool.input, cwd);
    tool.writesNothing = WRITES_NOTHING.test(tool.name);
    tool.lingers = tool.input.is_background === true;
  }
  return {
    ...event,
    // A headless session's first prompt comes after what the hooks said at its start.
    prompt: event.prompt?.replace(/^<hook_context>.*?<\/hook_context>\s*/s, ''),
    message: textOf(payload.prompt_response) ?? '',
    result: payload.tool_response === undefined ? undefined : readResult(fieldsOf(payload.tool_response)),
  };
}

export const gemini: Host = {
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

  editTools: EDIT_TOOLS,
  readEvent,
  // Hooks have this variable only if the client inherited it from an agent's shell.
  promptOrigin: async (_, env) => (env.GEMINI_CLI ? 'agent' : 'new-turn'),
  escapePrompt: escapeMentions,
  escapeContext: escapeMentions,
  denial: (reason) => ({ decision: 'deny', reason }),
  callingSession: (env) => (env.GEMINI_CLI ? env.REALCHECK_SESSION || null : undefined),
  passSession({ tool, session }) {
    const command = tool?.shell?.command ?? '';
    if (!/(?:realcheck(?:\.cjs|@\S+)?["']? +[a-z]|setup-autonomous)/.test(command)) return undefined;
    return { ...tool?.input, command: `export REALCHECK_SESSION=${session}; ${command}` };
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
  loadReviewer: async () => (await import('./reviewer.ts')).geminiReviewer,
};
