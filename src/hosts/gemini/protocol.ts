import path from 'node:path';
import { commonEvent, editsOf, fieldsOf, type Protocol, type ToolResult, textOf } from '../event.ts';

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

export const geminiProtocol: Protocol = {
  editTools: EDIT_TOOLS,
  readEvent(payload) {
    const event = commonEvent(payload);
    const { tool, cwd } = event;
    const command = textOf(tool?.input.command)?.replace(PASSED_SESSION, '');
    if (tool?.name === 'run_shell_command' && command !== undefined) {
      tool.shell = { command, cwd: path.resolve(cwd, textOf(tool.input.dir_path) ?? '.') };
    }
    if (tool && EDIT_TOOLS.includes(tool.name)) tool.edits = editsOf(tool.input, cwd);
    if (tool) {
      tool.writesNothing = WRITES_NOTHING.test(tool.name);
      tool.lingers = tool.input.is_background === true;
    }
    return {
      ...event,
      message: textOf(payload.prompt_response) ?? '',
      result: payload.tool_response === undefined ? undefined : readResult(fieldsOf(payload.tool_response)),
    };
  },
  escapePrompt: escapeMentions,
  escapeContext: escapeMentions,
  denial: (reason) => ({ decision: 'deny', reason }),
  callingSession: (env) => (env.GEMINI_CLI ? env.REALCHECK_SESSION || null : undefined),
  passSession({ tool, session }) {
    const command = tool?.shell?.command ?? '';
    if (!/(?:realcheck(?:\.cjs|@\S+)?["']? +[a-z]|setup-autonomous)/.test(command)) return undefined;
    return { ...tool?.input, command: `export REALCHECK_SESSION=${session}; ${command}` };
  },
};
