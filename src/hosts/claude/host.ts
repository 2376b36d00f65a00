import path from 'node:path';
import { parseJson } from '../../project/formats/stored.ts';
import { type Env, LAUNCHER } from '../../project/paths.ts';
import { SECOND } from '../../system/duration.ts';
import { readText } from '../../system/files.ts';
import { commonEvent, editsOf, fieldsOf, type HookEvent, isObject, listOf, type Payload, textOf } from '../event.ts';
import type { Host } from '../host.ts';

const EDIT_TOOLS = ['Write', 'Edit', 'MultiEdit', 'NotebookEdit'];
const WRITES_NOTHING =
  /^(?:Read|Grep|Glob|LSP?|Web\w+|Agent|Workflow|Skill|Task\w*|Todo\w+|ToolSearch|AskUserQuestion|\w+PlanMode|BashOutput|SendMessage)$/;

function readResult(payload: Payload): HookEvent['result'] {
  if (payload.hook_event_name === 'PostToolUseFailure') {
    const error = textOf(payload.error) ?? '';
    const [heading = '', code] = error.match(/^Exit code (\d+)\n?/) ?? [];
    const exitCode = code ? Number(code) : null;
    return { failed: true, exitCode, output: error.slice(heading.length), interrupted: payload.is_interrupt === true };
  }
  if (payload.tool_response === undefined) return undefined;
  const { stdout, stderr, interrupted } = fieldsOf(payload.tool_response);
  const output = [textOf(stdout), textOf(stderr)].filter(Boolean).join('\n');
  return { failed: false, exitCode: null, output, interrupted: interrupted === true };
}

/** The client ignores a whole file that does not parse. */
function readSettings(file: string): Record<string, unknown> {
  return fieldsOf(parseJson(readText(file) ?? ''));
}

function silencesHooks({ file, source }: HookEvent, env: Env): boolean {
  if (!file) return false;
  if (readSettings(file).disableAllHooks === true) return true;
  if (env.REALCHECK_VIA === 'plugin' || (source !== 'local_settings' && source !== 'project_settings')) return false;
  const folders = [path.dirname(file), path.join(env.REALCHECK_ROOT ?? '.', '.claude')];
  return !folders
    .flatMap((folder) => ['settings.json', 'settings.local.json'].map((name) => readSettings(path.join(folder, name))))
    .some((settings) => JSON.stringify(fieldsOf(settings.hooks).Stop ?? '').includes(LAUNCHER));
}

function mayBeGranted(payload: Payload): boolean {
  // A request that the user's own `ask` rule caused has no list of suggestions, and a hook's yes would override the rule.
  if (payload.hook_event_name !== 'PermissionRequest' || !Array.isArray(payload.permission_suggestions)) return false;
  const leavesSandbox = fieldsOf(payload.tool_input).dangerouslyDisableSandbox;
  return payload.tool_name === 'Bash' && payload.permission_mode !== 'plan' && !leavesSandbox;
}

function readEvent(payload: Payload): HookEvent | null {
  // Cursor runs hooks from Claude's settings too, and does not understand these replies.
  if ('conversation_id' in payload || 'cursor_version' in payload) return null;
  const event = commonEvent(payload);
  const { tool, cwd } = event;
  if (tool) {
    const command = textOf(tool.input.command);
    if (command !== undefined && ['Bash', 'Monitor'].includes(tool.name)) tool.shell = { command, cwd };
    if (command !== undefined && tool.name === 'PowerShell') tool.shell = { command, cwd, powershell: true };
    if (EDIT_TOOLS.includes(tool.name)) tool.edits = editsOf(tool.input, cwd);
    tool.writesNothing = WRITES_NOTHING.test(tool.name);
    tool.isDialogue = ['AskUserQuestion', 'ExitPlanMode'].includes(tool.name);
    tool.lingers = tool.name === 'Monitor' || 'backgroundTaskId' in fieldsOf(payload.tool_response);
  }
  const tasks = listOf(payload.background_tasks).map(fieldsOf);
  return {
    ...event,
    reason: event.reason ?? textOf(payload.error),
    wasDenied: event.name === 'PermissionDenied',
    mayBeGranted: mayBeGranted(payload),
    file: textOf(payload.file_path),
    waitsForSubagent: tasks.some(
      ({ type, status }) => (type === 'subagent' || type === 'workflow') && status === 'running',
    ),
    result: tool && readResult(payload),
  };
}

export const claude: Host = {
  title: 'Claude Code',
  folder: '.claude',
  userFolder: (home, env) => env.CLAUDE_CONFIG_DIR || path.join(home, '.claude'),
  signs: ['CLAUDE.md', 'CLAUDE.local.md'],
  // Unlike settings.json, this file also loads when Claude Code starts in a subfolder.
  settingsFile: '.claude/settings.local.json',
  sharedSettingsFile: '.claude/settings.json',
  skippedSettingsHint:
    'With --setting-sources, or the SDK\'s settingSources, add "local", or run "realcheck init --shared".',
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
  reachesMainWorktree: true,
  handler: (command) => ({ command }),
  timeoutUnitMs: SECOND,
  showsStatus: true,
  shell: () => '/bin/sh',
  pluginSessionVariable: 'CLAUDE_CODE_SESSION_ID',

  editTools: EDIT_TOOLS,
  readEvent,
  promptOrigin: async (event, env) => (await import('./prompt-origin.ts')).promptOrigin(event, env),
  escapePrompt: (text) => text.replace(/(?<!\S)@(?=\S)/g, '\\@'),
  silencesHooks,
  callingSession: (env) => env.CLAUDE_CODE_SESSION_ID || (env.CLAUDECODE ? null : undefined),
  clientPid: (env) => Number(env.CLAUDE_PID) || undefined,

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
  loadReviewer: async () => (await import('./reviewer.ts')).claudeReviewer,
};
