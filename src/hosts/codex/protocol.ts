import path from 'node:path';
import { commonEvent, type Protocol, permissionDenial, textOf } from '../event.ts';
import { patchEdits } from './patch.ts';
import { recordedArguments, withExitCode } from './transcript.ts';

const WRITES_NOTHING = /^(?:update_plan|view_image|web_search|request_user_input|\w+_(?:agent|goal)|wait|send_input)$/;

export const codexProtocol: Protocol = {
  editTools: ['apply_patch'],
  readEvent(payload) {
    const event = commonEvent(payload);
    const { tool, cwd } = event;
    const command = textOf(tool?.input.command);
    if (tool?.name === 'apply_patch') tool.edits = patchEdits(command ?? '', cwd);
    if (tool?.name === 'Bash' && command !== undefined) {
      const isStarting = payload.tool_response === undefined;
      const given = { ...(isStarting && recordedArguments(event)), ...tool.input };
      // No hook sees `write_stdin`, which can type only into a command that was given a terminal.
      const takesTyping = given.tty === true || !('cmd' in given);
      tool.shell = { command, cwd: path.resolve(cwd, textOf(given.workdir) ?? '.'), takesTyping };
      // The client goes on after a few seconds, and calls the post-tool hook only if the model waits for the end.
      tool.lingers = isStarting;
    }
    const typed = tool?.name === 'write_stdin' ? textOf(tool.input.chars) : undefined;
    if (tool && typed) tool.shell = { command: typed, cwd };
    if (tool) tool.writesNothing = WRITES_NOTHING.test(tool.name);
    if (payload.tool_response === undefined) return event;
    // Only the transcript holds the exit code.
    const output = textOf(payload.tool_response) ?? '';
    return { ...event, result: { failed: null, exitCode: null, output, interrupted: false } };
  },
  completeResult: withExitCode,
  denial: permissionDenial,
  callingSession: (env) => env.CODEX_THREAD_ID || env.CODEX_SESSION_ID || undefined,
};
