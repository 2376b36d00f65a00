import path from 'node:path';
import { parseJson } from '../../project/formats/stored.ts';
import { type Env, LAUNCHER } from '../../project/paths.ts';
import { readText } from '../../system/files.ts';
import {
  commonEvent,
  editsOf,
  fieldsOf,
  type HookEvent,
  listOf,
  type Payload,
  type Protocol,
  permissionDenial,
  type ToolResult,
  textOf,
} from '../event.ts';

const EDIT_TOOLS = ['Write', 'Edit', 'MultiEdit', 'NotebookEdit'];
const WRITES_NOTHING =
  /^(?:Read|Grep|Glob|LSP?|Web\w+|Agent|Workflow|Skill|Task\w*|Todo\w+|ToolSearch|AskUserQuestion|\w+PlanMode|BashOutput|SendMessage)$/;

function readResult(payload: Payload): ToolResult | undefined {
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

export const claudeProtocol: Protocol = {
  editTools: EDIT_TOOLS,
  readEvent(payload) {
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
      file: textOf(payload.file_path),
      waitsForSubagent: tasks.some((task) => task.type === 'subagent' && task.status === 'running'),
      result: tool && readResult(payload),
    };
  },
  denial: permissionDenial,
  escapePrompt: (text) => text.replace(/(?<!\S)@(?=\S)/g, '\\@'),
  silencesHooks,
  callingSession: (env) => env.CLAUDE_CODE_SESSION_ID || (env.CLAUDECODE ? null : undefined),
  clientPid: (env) => Number(env.CLAUDE_PID) || undefined,
};
