import path from 'node:path';
import { commonEvent, type Protocol, permissionDenial, textOf } from '../event.ts';
import { patchEdits } from './patch.ts';

export const codexProtocol: Protocol = {
  readEvent(payload) {
    const event = commonEvent(payload);
    const { tool, cwd } = event;
    const command = textOf(tool?.input.command);
    if (tool?.name === 'apply_patch') tool.edits = patchEdits(command ?? '', cwd);
    if (tool?.name === 'Bash' && command !== undefined) {
      tool.shell = { command, cwd: path.resolve(cwd, textOf(tool.input.workdir) ?? '.') };
    }
    if (payload.tool_response === undefined) return event;
    // Only the transcript holds the exit code.
    const output = textOf(payload.tool_response) ?? '';
    return { ...event, result: { failed: null, exitCode: null, output, interrupted: false } };
  },
  denial: permissionDenial,
  callingSession: (env) => env.CODEX_THREAD_ID || env.CODEX_SESSION_ID || undefined,
};
